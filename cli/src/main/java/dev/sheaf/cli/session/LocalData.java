package dev.sheaf.cli.session;

import dev.sheaf.model.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sheaf's own folder in a bundle. */
final class LocalData {
  private LocalData() {}

  /** A folder under {@code .sheaf}, which keeps itself out of git. */
  static Path folder(Path root, String name) {
    Path own = root.resolve(".sheaf");
    try {
      Path folder = Files.createDirectories(own.resolve(name));
      if (Files.notExists(own.resolve(".gitignore"))) {
        Files.writeString(own.resolve(".gitignore"), "*\n");
      }
      return folder;
    } catch (IOException e) {
      throw new SheafException("state.io", "cannot make " + own.resolve(name) + ": " + e);
    }
  }
}
