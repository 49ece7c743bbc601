package dev.sheaf.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.model.compile.SourceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The lines of a bundle's files, read when a diagnostic first points into one. */
public final class SourceLines implements Function<String, List<String>> {
  /** A larger file was refused for its size, and has no line worth showing. */
  private static final int LARGEST = 64 << 20;

  private final Path root;
  private final SourceFiles source;
  private final Map<String, List<String>> files = new HashMap<>();

  public SourceLines(Path root, SourceFiles source) {
    this.source = source;
    this.root = root;
  }

  @Override
  public List<String> apply(String file) {
    return files.computeIfAbsent(
        file,
        name -> {
          try (InputStream in = source.open(root.resolve(name))) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            return bytes.length > LARGEST
                ? List.of()
                : new String(bytes, UTF_8).replaceFirst("^\ufeff", "").lines().toList();
          } catch (IOException | InvalidPathException e) {
            return List.of();
          }
        });
  }
}
