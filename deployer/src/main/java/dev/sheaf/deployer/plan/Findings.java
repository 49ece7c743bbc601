package dev.sheaf.deployer.plan;

import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What planning has to say about each address. Thread-safe. */
final class Findings {
  private final NavigableMap<Address, List<Diagnostic>> found = new TreeMap<>();

  synchronized void add(Address address, Diagnostic diagnostic) {
    found.computeIfAbsent(address, unused -> new ArrayList<>()).add(diagnostic);
  }

  /** The findings about some addresses, in order of address. */
  synchronized List<Diagnostic> about(Predicate<Address> wanted) {
    return found.entrySet().stream()
        .filter(each -> wanted.test(each.getKey()))
        .flatMap(each -> each.getValue().stream())
        .toList();
  }
}
