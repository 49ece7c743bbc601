package dev.sheaf.model.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.model.Json;
import dev.sheaf.model.Match;
import dev.sheaf.model.Query;
import dev.sheaf.model.Reference;
import dev.sheaf.model.Value;
import dev.sheaf.model.ValuePath;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Shows trees without their secrets. */
public final class Secrets {
  /** What stands in a secret's place. */
  public static final String MASK = "[redacted]";

  private static final Pattern POINTER = Pattern.compile("\\{\\{secrets/[^{}]*\\}\\}");

  private Secrets() {}

  /** Whether text names a secret that the service holds, and so is none itself. */
  public static boolean isPointer(String text) {
    return POINTER.matcher(text).matches();
  }

  /** A tree as JSON, with every value that was made from a secret masked. */
  public static JsonNode masked(Value tree) {
    return Json.of(
        tree,
        scalar -> {
          if (scalar.origin().secret()) {
            return TextNode.valueOf(MASK);
          }
          return scalar instanceof Value.Deferred deferred
              ? TextNode.valueOf(Reference.unescape(deferred.template()))
              : Json.of(scalar);
        });
  }

  /** The tree with the fields that its kind declares as secrets marked, and their texts noted. */
  public static Value declared(Value tree, DeployRules rules, Consumer<String> texts) {
    if (!rules.uses(Trait.SECRET)) {
      return tree;
    }
    return Query.rewriteScalars(
        new Match(ValuePath.ROOT, tree),
        match -> {
          FieldPath path =
              new FieldPath(
                  match.path().steps().stream()
                      .<FieldPath.Step>map(
                          step ->
                              step instanceof ValuePath.Key key
                                  ? new FieldPath.Field(key.name())
                                  : new FieldPath.Item(((ValuePath.Index) step).position()))
                      .toList());
          Value value = match.value();
          if (!rules.has(Trait.SECRET, path) || isPointer(match.text())) {
            return value;
          }
          texts.accept(Reference.unescape(match.text()));
          return value.withOrigin(value.origin().sensitive());
        });
  }
}
