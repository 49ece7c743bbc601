package dev.sheaf.cli.console;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of output. Style is kept apart from text, so that no text can bring its own. */
public record Line(List<Piece> pieces) {
  public static final Line EMPTY = new Line(List.of());

  /** Some text, and how it looks. */
  public record Piece(Style style, String text) {}

  public static Line of(String text) {
    return EMPTY.add(text);
  }

  public static Line of(Style style, String text) {
    return EMPTY.add(style, text);
  }

  public Line add(String text) {
    return add(Style.PLAIN, text);
  }

  public Line add(Style style, String text) {
    return new Line(Stream.concat(pieces.stream(), Stream.of(new Piece(style, text))).toList());
  }

  public String text() {
    return pieces.stream().map(Piece::text).collect(Collectors.joining());
  }

  /** A count with its noun: {@code 1 file}, {@code 2 files}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Spells out what a terminal or a log viewer would obey instead of showing. */
  public static String visible(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean direction = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (c == '\n') {
        shown.append("\\n");
      } else if ((Character.isISOControl(c) && c != '\t')
          || direction
          || c == 0x2028
          || c == 0x2029) {
        shown.append(String.format("\\u%04x", (int) c));
      } else {
        shown.append(c);
      }
    }
    // Pipeline runners obey these wherever they stand in a line.
    return shown.toString().replace("##vso[", "#\\u0023vso[").replace("##[", "#\\u0023[");
  }
}
