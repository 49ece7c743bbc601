package dev.sheaf.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.compiler.BundleCompiler;
import dev.sheaf.model.Span;
import dev.sheaf.model.compile.LocalFiles;
import dev.sheaf.model.compile.SourceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of a bundle's files, read when a diagnostic first points into one. */
public final class SourceLines implements Function<String, List<String>> {
  /** A larger file was refused for its size, and has no line worth showing. */
  private static final int LARGEST = 64 << 20;

  private final Map<String, Set<String>> sensitive = new HashMap<>();
  private final Path root;
  private final SourceFiles source;
  private final Map<String, List<String>> files = new HashMap<>();

  public SourceLines(Path root, SourceFiles source) {
    this.source = source;
    this.root = root;
  }

  /** The variables that the root file, or this one, declares as sensitive. */
  public Set<String> sensitiveVariables(String file) {
    return sensitive.computeIfAbsent(
        file,
        name ->
            Stream.concat(Stream.of(name), BundleCompiler.rootFileNames().stream())
                .flatMap(each -> SecretLines.declaredIn(apply(each)).stream())
                .collect(Collectors.toSet()));
  }

  /** The line that may be shown under a diagnostic. */
  Optional<String> excerpt(Span span) {
    String file = span.file();
    int line = span.line();
    List<String> lines = apply(file);
    // That file is never uploaded or committed, so it is where real secrets are kept.
    if (line < 1 || line > lines.size() || file.endsWith("variable-overrides.json")) {
      return Optional.empty();
    }
    return Optional.of(SecretLines.withheld(lines, line - 1, sensitiveVariables(file)));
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
                : LocalFiles.clean(new String(bytes, UTF_8)).lines().toList();
          } catch (IOException | InvalidPathException e) {
            return List.of();
          }
        });
  }
}
