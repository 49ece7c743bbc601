package dev.sheaf.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The lines of a bundle's files, read when a diagnostic first points into one. */
final class SourceLines implements Function<String, List<String>> {
  /** A larger file was refused for its size, and has no line worth showing. */
  private static final long LARGEST = 64L << 20;

  private final Path root;
  private final Map<String, List<String>> files = new HashMap<>();

  SourceLines(Path root) {
    this.root = root;
  }

  @Override
  public List<String> apply(String file) {
    return files.computeIfAbsent(
        file,
        name -> {
          try {
            Path path = root.resolve(name);
            return Files.size(path) > LARGEST
                ? List.of()
                : new String(Files.readAllBytes(path), UTF_8)
                    .replaceFirst("^\ufeff", "")
                    .lines()
                    .toList();
          } catch (IOException | InvalidPathException e) {
            return List.of();
          }
        });
  }
}
