package dev.sheaf.cli.lsp;

import dev.sheaf.model.Span;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** Converts places. Sheaf counts code points from 1, and an editor counts UTF-16 units from 0. */
final class Ranges {
  private final Analysis analysis;
  private final Map<String, List<String>> lines = new HashMap<>();

  Ranges(Analysis analysis) {
    this.analysis = analysis;
  }

  Path file(Span span) {
    return analysis.root().resolve(span.file()).normalize();
  }

  Location location(Span span) {
    return new Location(file(span).toUri().toString(), range(span));
  }

  Range range(Span span) {
    String line = line(span);
    int points = line.codePointCount(0, line.length());
    return new Range(
        new Position(
            span.line() - 1, line.offsetByCodePoints(0, Math.min(points, span.column() - 1))),
        new Position(
            span.line() - 1,
            line.offsetByCodePoints(0, Math.min(points, span.column() - 1 + span.length()))));
  }

  String line(Span span) {
    List<String> all =
        lines.computeIfAbsent(
            span.file(), unused -> analysis.buffers().text(file(span)).lines().toList());
    return span.line() <= all.size() ? all.get(span.line() - 1) : "";
  }
}
