package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Part of a list. A token holds the last key shown, so a page costs only its own size. */
public record Page(List<ObjectNode> items, Optional<String> nextToken) {
  private static final String TOKEN_MARK = "after:";

  public static Page first(long size, Stream<Row> rows) {
    List<Row> found = rows.limit(size + 1).toList();
    return new Page(
        found.stream().limit(size).map(Row::value).toList(),
        found.size() > size
            ? Optional.of(token(found.get(found.size() - 2).key()))
            : Optional.empty());
  }

  public static String token(String position) {
    return Base64.getEncoder()
        .encodeToString((TOKEN_MARK + position).getBytes(StandardCharsets.UTF_8));
  }

  /** The position in the token that the parameter holds; empty text at the start of a list. */
  public static String position(Call call, String parameter) {
    try {
      String token = call.find(parameter).orElse(token(""));
      String text = new String(Base64.getDecoder().decode(token), StandardCharsets.UTF_8);
      Refusal.unless(text.startsWith(TOKEN_MARK), "Invalid " + parameter + ".");
      return text.substring(TOKEN_MARK.length());
    } catch (IllegalArgumentException notBase64) {
      throw Refusal.invalid("Invalid " + parameter + ".");
    }
  }
}
