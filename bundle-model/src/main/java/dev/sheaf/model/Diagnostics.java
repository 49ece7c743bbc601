package dev.sheaf.model;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects diagnostics, so that one run reports every problem. Not thread-safe. */
public final class Diagnostics {
  private final Map<List<Object>, Diagnostic> found = new LinkedHashMap<>();
  private long errors;

  /** Adds a diagnostic, unless the same was already said of the same place. */
  public void add(Diagnostic diagnostic) {
    Object place = diagnostic.locations().isEmpty() ? diagnostic.path() : diagnostic.locations();
    found.putIfAbsent(List.of(diagnostic.code(), diagnostic.summary(), place), diagnostic);
    errors += diagnostic.severity() == Severity.ERROR ? 1 : 0;
  }

  public void addAll(Collection<Diagnostic> diagnostics) {
    diagnostics.forEach(this::add);
  }

  public List<Diagnostic> all() {
    return List.copyOf(found.values());
  }

  public boolean hasErrors() {
    return found.values().stream().anyMatch(each -> each.severity() == Severity.ERROR);
  }

  /** How often an error has been added, repeats included. */
  public long errorCount() {
    return errors;
  }
}
