package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Row;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The collections that can be inspected without a request. */
final class Views {
  private final Map<String, Supplier<Stream<Row>>> views = new LinkedHashMap<>();
  private final Set<String> deployable = new LinkedHashSet<>();

  void add(String collection, Supplier<Stream<Row>> rows) {
    views.put(collection, rows);
  }

  void addDeployable(String collection, Supplier<Stream<Row>> rows) {
    add(collection, rows);
    deployable.add(collection);
  }

  Set<String> deployable() {
    return Collections.unmodifiableSet(deployable);
  }

  Map<String, JsonNode> objects(String collection) {
    Supplier<Stream<Row>> rows = views.get(collection);
    if (rows == null) {
      throw new IllegalArgumentException(
          "No collection '" + collection + "' among " + views.keySet());
    }
    Map<String, JsonNode> objects = new LinkedHashMap<>();
    // Through bytes, so that numbers have the node types that a reader of the reply would get.
    rows.get().forEach(row -> objects.put(row.key(), Json.parse(Json.bytes(row.value()))));
    return objects;
  }
}
