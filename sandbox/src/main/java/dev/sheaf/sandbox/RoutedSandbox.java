package dev.sheaf.sandbox;

import java.util.Map;
import java.util.Optional;

/**
 * A sandbox whose every request is checked for its token, and then answered by a route inside one
 * transaction.
 */
public abstract class RoutedSandbox implements Sandbox {
  private final Store store;
  private final Routes routes = new Routes();
  private final String token;
  private final SandboxServer server;

  protected RoutedSandbox(Store store, String token, boolean keepsRequests) {
    store.atomically(() -> true); // An unusable folder is reported before a port is taken.
    this.store = store;
    this.token = token;
    this.server =
        SandboxServer.start(this::serve, Map.of("Authorization", "Bearer " + token), keepsRequests);
  }

  /** The platform's own shape of error. */
  protected abstract Reply error(Refusal refusal);

  /** Whether a request needs no token. */
  protected boolean isOpen(Request request) {
    return false;
  }

  protected final Store store() {
    return store;
  }

  protected final Routes routes() {
    return routes;
  }

  @Override
  public final SandboxServer server() {
    return server;
  }

  @Override
  public final String token() {
    return token;
  }

  @Override
  public final void close() {
    server.close();
  }

  private Reply serve(Request request) {
    try {
      if (!isOpen(request)
          && !request.header("Authorization").equals(Optional.of("Bearer " + token))) {
        throw new Refusal(401, "Unauthorized", "Unauthorized");
      }
      return store.atomically(
          () ->
              routes
                  .serve(request)
                  .orElseThrow(
                      () ->
                          new Refusal(
                              404, "NoRoute", "the server could not find the requested resource")));
    } catch (Refusal refusal) {
      return error(refusal);
    }
  }
}
