package dev.sheaf.model.kind;

import dev.sheaf.model.Origin;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Pass;
import dev.sheaf.model.compile.Trees;
import java.util.function.UnaryOperator;

/** Names resources that the bundle leaves unnamed. */
public final class Names {
  private Names() {}

  /**
   * A pass for {@link Stage#MERGED} that gives each resource of a kind a {@code name} made from its
   * key, unless it has one.
   */
  public static Pass fromKey(String kind, UnaryOperator<String> spelling) {
    return (bundle, run) ->
        Trees.rewriteMaps(
            Trees.root(bundle),
            "resources." + kind + ".*",
            (at, resource) -> {
              Origin key =
                  resource
                      .origin()
                      .keyLocation()
                      .<Origin>map(span -> new Origin.Written(span, span, false))
                      .orElseGet(() -> new Origin.Given("the key " + at.path().lastKey()));
              return Trees.fill(
                  resource,
                  new Value.Text(spelling.apply(at.path().lastKey()), key.derive("its key")),
                  "name");
            });
  }
}
