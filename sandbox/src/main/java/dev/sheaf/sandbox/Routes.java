package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Maps requests to handlers; the first route that matches wins. A pattern is a method and a path,
 * in which <code>{name}</code> takes one segment and a final <code>{name*}</code> takes the rest.
 */
public final class Routes {
  private final List<Route> routes = new CopyOnWriteArrayList<>();

  private record Route(String method, List<String> steps, Function<Call, Reply> handler) {
    Optional<Call> match(Request request) {
      List<String> segments = request.segments();
      boolean open = steps.get(steps.size() - 1).endsWith("*}");
      if (!method.equals(request.method())
          || (open ? segments.size() < steps.size() : segments.size() != steps.size())) {
        return Optional.empty();
      }
      Map<String, String> variables = new HashMap<>();
      for (int i = 0; i < steps.size(); i++) {
        String step = steps.get(i);
        if (step.endsWith("*}")) {
          String rest = String.join("/", segments.subList(i, segments.size()));
          variables.put(step.substring(1, step.length() - 2), rest);
        } else if (step.startsWith("{")) {
          variables.put(step.substring(1, step.length() - 1), segments.get(i));
        } else if (!step.equals(segments.get(i))) {
          return Optional.empty();
        }
      }
      return Optional.of(new Call(request, variables));
    }
  }

  /** Adds a route whose handler makes the whole reply. */
  public void reply(String pattern, Function<Call, Reply> handler) {
    String[] parts = pattern.split(" ", 2);
    routes.add(new Route(parts[0], List.of(parts[1].split("/")), handler));
  }

  /** Adds a route that answers 200 with the handler's JSON. */
  public void json(String pattern, Function<Call, ? extends JsonNode> handler) {
    reply(pattern, call -> Reply.json(200, handler.apply(call)));
  }

  /** Adds a route that answers 200 with an empty object. */
  public void action(String pattern, Consumer<Call> handler) {
    json(
        pattern,
        call -> {
          handler.accept(call);
          return Json.object();
        });
  }

  /** The reply of the route that matches, if one does. A handler's {@link Refusal} is passed on. */
  public Optional<Reply> serve(Request request) {
    for (Route route : routes) {
      Optional<Call> call = route.match(request);
      if (call.isPresent()) {
        return call.map(route.handler());
      }
    }
    return Optional.empty();
  }
}
