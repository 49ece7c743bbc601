package dev.sheaf.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A reference inside text, such as the one to {@code var.grid[1]}. One with a doubled dollar is
 * escaped: it is no reference, and {@link #unescape} turns it into the text that the user meant.
 *
 * @param start where its dollar stands in the text
 * @param end just past its closing brace
 */
public record Reference(ValuePath path, int start, int end) {
  private static final String OPEN = "${";
  private static final String ESCAPED = "$" + OPEN;
  private static final String NAME = "\\p{L}[\\p{L}\\p{N}_-]*+(?<![_-])";
  private static final String PATH = NAME + "(?:\\." + NAME + "(?:\\[[0-9]{1,9}\\]){0,32}){0,64}";
  private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$\\{(" + PATH + ")\\}");

  /** Every reference in {@code text}, from left to right. */
  public static List<Reference> in(String text) {
    if (!text.contains(OPEN)) {
      return List.of();
    }
    return REFERENCE
        .matcher(text)
        .results()
        .map(found -> new Reference(parse(found.group(1)), found.start(), found.end()))
        .toList();
  }

  /** The reference that is all of {@code text}. */
  public static Optional<Reference> whole(String text) {
    return in(text).stream()
        .filter(found -> found.start == 0 && found.end == text.length())
        .findFirst();
  }

  /** Whether a value is text with a reference still in it, so that it cannot be judged yet. */
  public static boolean pendingIn(Value value) {
    return value instanceof Value.Text text && !in(text.text()).isEmpty();
  }

  /** Protects text from outside the bundle against being read as references. */
  public static String escape(String text) {
    return text.replace(OPEN, ESCAPED);
  }

  public static String unescape(String text) {
    return text.replace(ESCAPED, OPEN);
  }

  /** Replaces each reference that {@code values} knows, and unescapes the text around them. */
  public static String finish(String text, Function<Reference, Optional<String>> values) {
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (Reference reference : in(text)) {
      result.append(unescape(text.substring(done, reference.start)));
      result.append(values.apply(reference).orElseGet(reference::toString));
      done = reference.end;
    }
    return result.append(unescape(text.substring(done))).toString();
  }

  /** The first segment: {@code var}, {@code bundle}, {@code resources} and so on. */
  public String namespace() {
    return path.keyAt(0);
  }

  @Override
  public String toString() {
    return OPEN + path + "}";
  }

  private static ValuePath parse(String path) {
    List<ValuePath.Step> steps = new ArrayList<>();
    for (String part : path.split("\\.|(?=\\[)")) {
      steps.add(
          part.startsWith("[")
              ? new ValuePath.Index(Integer.parseInt(part.substring(1, part.length() - 1)))
              : new ValuePath.Key(part));
    }
    return new ValuePath(steps);
  }
}
