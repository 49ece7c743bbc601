package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.sandbox.Call;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The SQL-like filters of list calls: comparisons joined by AND. */
final class Filter {
  private static final String TEXT = "'(?:[^'\\\\]++|''|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern QUOTED = Pattern.compile(TEXT);
  private static final Pattern CLAUSE =
      Pattern.compile(
          "\\G\\s*([\\w.`]+)\\s*(!=|[<>]=?|=|(?:i?like|in|eq)\\b)\\s*("
              + TEXT
              + "|\\([^)]*\\)|[^\\s'\"]+)\\s*(?:and\\b|$)",
          Pattern.CASE_INSENSITIVE);

  private Filter() {}

  /**
   * The test that the call's {@code filter} describes.
   *
   * @param paths for each name that the filter may use, where its values are in an object
   */
  static Predicate<ObjectNode> of(Call call, Map<String, String> paths) {
    String filter = call.find("filter").orElse("");
    Predicate<ObjectNode> all = object -> true;
    Matcher clause = CLAUSE.matcher(filter);
    int end = 0;
    while (clause.find()) {
      String name = clause.group(1).replace("`", "");
      Function<ObjectNode, List<String>> values = values(name, paths);
      Predicate<String> test = test(clause.group(2).toLowerCase(Locale.ROOT), clause.group(3));
      all = all.and(object -> values.apply(object).stream().anyMatch(test));
      end = clause.end();
    }
    Refusal.unless(end == filter.length(), "Invalid filter: " + filter);
    return all;
  }

  private static Function<ObjectNode, List<String>> values(String name, Map<String, String> paths) {
    if (name.startsWith("tags.") && paths.containsKey("tags")) {
      String key = name.substring("tags.".length());
      return object ->
          object
              .path("tags")
              .valueStream()
              .filter(tag -> tag.path("key").asText().equals(key))
              .map(tag -> tag.path("value").asText())
              .toList();
    }
    String path = paths.get(name);
    if (path == null) {
      throw Refusal.invalid(
          "Invalid filter: " + name + " is not among " + new TreeSet<>(paths.keySet()));
    }
    return object -> Json.texts(object, path);
  }

  private static Predicate<String> test(String operator, String operand) {
    String wanted = unquote(operand);
    return switch (operator) {
      case "=" -> wanted::equals;
      case "!=" -> value -> !value.equals(wanted);
      case "eq" -> wanted::equalsIgnoreCase;
      case ">" -> value -> value.compareTo(wanted) > 0;
      case ">=" -> value -> value.compareTo(wanted) >= 0;
      case "<" -> value -> value.compareTo(wanted) < 0;
      case "<=" -> value -> value.compareTo(wanted) <= 0;
      case "in" ->
          QUOTED.matcher(operand).results().map(item -> unquote(item.group())).toList()::contains;
      default -> like(operand).asMatchPredicate();
    };
  }

  private static Pattern like(String operand) {
    String regex =
        Pattern.compile("\\\\.|.", Pattern.DOTALL)
            .matcher(inner(operand))
            .results()
            .map(
                symbol ->
                    switch (symbol.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default -> Pattern.quote(unescape(symbol.group()));
                    })
            .collect(Collectors.joining());
    return Pattern.compile(regex, Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  private static String unquote(String operand) {
    return unescape(inner(operand));
  }

  private static String inner(String operand) {
    if (!QUOTED.matcher(operand).matches()) {
      return operand;
    }
    String inner = operand.substring(1, operand.length() - 1);
    return operand.startsWith("'") ? inner.replace("''", "'") : inner;
  }

  private static String unescape(String text) {
    return text.replaceAll("\\\\(.)", "$1");
  }
}
