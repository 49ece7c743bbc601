package dev.sheaf.model.compile;

import java.util.List;

/** What one platform adds to the bundle language. */
public interface Dialect {
  /** The keys under {@code resources} that it owns. */
  List<String> kindNames();
}
