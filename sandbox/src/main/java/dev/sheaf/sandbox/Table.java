package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * JSON objects in the order of their keys, for use inside {@link Store#atomically}. Objects are
 * copied on the way in and out, so only {@link #put} and {@link #remove} change anything.
 */
public final class Table {
  private final NavigableMap<String, ObjectNode> rows = new TreeMap<>();
  private final Consumer<String> beforeWrite;

  Table(Consumer<String> beforeWrite) {
    this.beforeWrite = beforeWrite;
  }

  public Optional<ObjectNode> find(String key) {
    return Optional.ofNullable(rows.get(key)).map(ObjectNode::deepCopy);
  }

  public boolean has(String key) {
    return rows.containsKey(key);
  }

  public void put(String key, ObjectNode value) {
    beforeWrite.accept(key);
    rows.put(key, value.deepCopy());
  }

  public void remove(String key) {
    if (has(key)) {
      beforeWrite.accept(key);
      rows.remove(key);
    }
  }

  /** The rows whose keys start with the prefix. */
  public List<Row> under(String prefix) {
    return scan(prefix, "").toList();
  }

  /** Lazily, the rows whose keys start with the prefix and sort after the given key. */
  public Stream<Row> scan(String prefix, String after) {
    Map<String, ObjectNode> tail =
        after.compareTo(prefix) < 0 ? rows.tailMap(prefix, true) : rows.tailMap(after, false);
    // The view's own stream would first count all its rows.
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(tail.entrySet().iterator(), Spliterator.ORDERED),
            false)
        .takeWhile(row -> row.getKey().startsWith(prefix))
        .map(row -> new Row(row.getKey(), row.getValue().deepCopy()));
  }

  /** The rows themselves, for the store to load, save and roll back. */
  Map<String, ObjectNode> rows() {
    return rows;
  }
}
