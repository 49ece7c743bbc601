package dev.sheaf.databricks.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.model.Json;
import dev.sheaf.model.Origin;
import dev.sheaf.model.Value;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Rewrites the strings in a request body. */
final class Texts {
  private Texts() {}

  /** A copy, with {@code change} applied to every string that is a value. */
  static ObjectNode map(ObjectNode body, UnaryOperator<String> change) {
    Function<Value, JsonNode> scalars =
        scalar ->
            scalar instanceof Value.Text text
                ? TextNode.valueOf(change.apply(text.text()))
                : Json.of(scalar);
    return (ObjectNode) Json.of(Json.toValue(body, new Origin.Given("the job")), scalars);
  }
}
