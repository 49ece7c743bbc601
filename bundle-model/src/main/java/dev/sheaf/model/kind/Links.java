package dev.sheaf.model.kind;

import dev.sheaf.model.Address;
import dev.sheaf.model.Query;
import dev.sheaf.model.Reference;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns the plain name of a resource of the bundle into a reference, which also orders the deploy.
 */
public final class Links {
  private final Map<String, Address> byName = new HashMap<>();

  /** Knows the resources of these kinds by their names. Use it before any name gets a prefix. */
  public Links(Value.Obj bundle, List<String> kinds) {
    for (String kind : kinds) {
      Query.find(bundle, "resources." + kind + ".*.name")
          .forEach(name -> byName.put(name.text(), Address.of(name.path())));
    }
  }

  /** A reference to a field of the resource with this name; the value itself if there is none. */
  public Value to(Value value, String name, String field) {
    return Optional.ofNullable(byName.get(name))
        .map(address -> "${" + address.path().key(field) + "}")
        .filter(text -> Reference.whole(text).isPresent())
        .<Value>map(text -> Trees.rewritten(value, text, "the name of a resource in the bundle"))
        .orElse(value);
  }
}
