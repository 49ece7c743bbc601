package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request that matched a route. Its accessors refuse what is missing or malformed. */
public final class Call {
  private final Request request;
  private final Map<String, String> pathVariables;
  private @Nullable ObjectNode body;

  Call(Request request, Map<String, String> pathVariables) {
    this.request = request;
    this.pathVariables = pathVariables;
  }

  public Request request() {
    return request;
  }

  /** A copy of the body, which must be a JSON object or empty. A null field counts as unset. */
  public ObjectNode body() {
    return parsedBody().deepCopy();
  }

  private ObjectNode parsedBody() {
    if (body == null) {
      JsonNode json = request.body().length == 0 ? Json.object() : request.json();
      if (!(json instanceof ObjectNode object)) {
        throw new Refusal(
            400, "MALFORMED_REQUEST", "The body of the request is not a JSON object.");
      }
      Json.prune(object, (name, value) -> value.isNull());
      body = object;
    }
    return body;
  }

  /** The fields of a URL-encoded body. */
  public Map<String, String> form() {
    try {
      return Request.parseForm(new String(request.body(), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException badEscape) {
      throw new Refusal(400, "MALFORMED_REQUEST", "The body of the request is not a form.");
    }
  }

  /**
   * A path variable, else a query parameter, else a field of a JSON body. Empty counts as unset.
   */
  public Optional<String> find(String name) {
    return Optional.ofNullable(pathVariables.get(name))
        .or(() -> Optional.ofNullable(request.query().get(name)))
        .or(() -> Optional.ofNullable(parsedBody().get(name)).map(JsonNode::asText))
        .filter(value -> !value.isEmpty());
  }

  public String get(String name) {
    return find(name).orElseThrow(() -> Refusal.invalid("Missing required field: " + name));
  }

  public boolean flag(String name) {
    return find(name).map(Boolean::parseBoolean).orElse(false);
  }

  public long number(String name, long whenUnset) {
    try {
      return find(name).map(Long::parseLong).orElse(whenUnset);
    } catch (NumberFormatException e) {
      throw Refusal.invalid("The value of " + name + " is not an integer.");
    }
  }
}
