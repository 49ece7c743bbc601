package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.sandbox.Call;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Page;
import dev.sheaf.sandbox.Refusal;
import dev.sheaf.sandbox.Row;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** How a list is paged. */
record Listing(String field, String sizeParameter, int defaultSize, int maxSize) {
  /** Lists whose default size the API leaves open get this one, so that clients must page. */
  private static final int SMALL_PAGE = 20;

  static Listing paged(String field, String sizeParameter) {
    return new Listing(field, sizeParameter, SMALL_PAGE, Integer.MAX_VALUE);
  }

  static Listing unpaged(String field) {
    return new Listing(field, "", Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** One page of the rows that follow a key. As in the real API, an empty list is left out. */
  ObjectNode page(Call call, Function<String, Stream<Row>> rowsAfter) {
    long asked = call.number(sizeParameter, 0);
    Refusal.unless(
        asked >= 0 && asked <= maxSize,
        "Invalid " + sizeParameter + " " + asked + ": it must be between 1 and " + maxSize + ".");
    long size = asked == 0 ? defaultSize : asked;
    Page found = Page.first(size, rowsAfter.apply(Page.position(call, "page_token")));
    ObjectNode page = Json.object();
    found.items().forEach(item -> page.withArrayProperty(field).add(item));
    found.nextToken().ifPresent(token -> page.put("next_page_token", token));
    return page;
  }

  /** One page of a short list, in the order of a field that identifies its items. */
  ObjectNode page(Call call, List<ObjectNode> items, String keyField) {
    return page(
        call,
        after ->
            items.stream()
                .sorted(Json.by(keyField))
                .map(item -> new Row(item.path(keyField).asText(), item))
                .filter(row -> row.key().compareTo(after) > 0));
  }

  /** Cuts one object's long arrays to the page asked for, as jobs and runs are read. */
  static ObjectNode slice(Call call, ObjectNode whole, ObjectNode holder, List<String> arrays) {
    String position = Page.position(call, "page_token");
    Refusal.unless(position.matches("\\d{0,9}"), "Invalid page_token.");
    int from = position.isEmpty() ? 0 : Integer.parseInt(position);
    if (keep(holder, arrays, from)) {
      whole.put("has_more", true).put("next_page_token", Page.token(Integer.toString(from + 100)));
    }
    return whole;
  }

  /** Keeps 100 elements of each array, and tells whether any had more after them. */
  static boolean keep(ObjectNode holder, List<String> arrays, int from) {
    boolean more = false;
    for (String name : arrays) {
      JsonNode all = holder.path(name);
      more |= all.size() > from + 100;
      holder.remove(name);
      all.valueStream()
          .skip(from)
          .limit(100)
          .forEach(item -> holder.withArrayProperty(name).add(item));
    }
    return more;
  }
}
