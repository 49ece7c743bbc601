package dev.sheaf.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a flag's value that lists several things. Double quotes keep a comma inside one. */
public final class CommaList {
  private static final Pattern FIELD =
      Pattern.compile("\\G(?:^|,)(?:\"((?:[^\"]++|\"\")*+)\"(?=,|\\z)|([^,]*+))");

  private CommaList() {}

  public static List<String> fields(String text) {
    return FIELD
        .matcher(text)
        .results()
        .map(
            found -> found.group(1) == null ? found.group(2) : found.group(1).replace("\"\"", "\""))
        .toList();
  }

  /**
   * Reads {@code a=1,b=2}, where a field with no equals sign continues the value before it. Empty
   * if the text does not start with a name.
   */
  public static Optional<List<Map.Entry<String, String>>> pairs(String text) {
    List<Map.Entry<String, String>> pairs = new ArrayList<>();
    for (String field : fields(text)) {
      int equals = field.indexOf('=');
      if (equals > 0) {
        pairs.add(Map.entry(field.substring(0, equals), field.substring(equals + 1)));
      } else if (pairs.isEmpty()) {
        return Optional.empty();
      } else {
        Map.Entry<String, String> open = pairs.remove(pairs.size() - 1);
        pairs.add(Map.entry(open.getKey(), open.getValue() + "," + field));
      }
    }
    return Optional.of(pairs);
  }
}
