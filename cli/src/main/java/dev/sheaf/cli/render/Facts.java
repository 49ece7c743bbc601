package dev.sheaf.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.console.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a small JSON object as labelled lines. */
public final class Facts {
  private static final Set<String> CAPITALS = Set.of("id", "url", "ssh", "ip", "gpu", "gpus");

  private Facts() {}

  public static List<Line> of(JsonNode facts, String indent) {
    List<Line> lines = new ArrayList<>();
    facts.forEachEntry(
        (key, value) -> {
          String label = indent + label(key) + ":";
          if (value.isObject() && !value.isEmpty()) {
            lines.add(Line.of(label));
            lines.addAll(of(value, indent + "  "));
          } else if (value.isArray() && !value.isEmpty()) {
            lines.add(Line.of(label));
            value.forEach(item -> lines.add(Line.of(indent + "  " + item.asText(item.toString()))));
          } else if (!value.asText("").isEmpty()) {
            lines.add(Line.of(label + " " + value.asText()));
          }
        });
    return lines;
  }

  private static String label(String key) {
    String words =
        Stream.of(key.split("_"))
            .map(word -> CAPITALS.contains(word) ? word.toUpperCase(Locale.ROOT) : word)
            .collect(Collectors.joining(" "));
    return words.isEmpty() ? key : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }
}
