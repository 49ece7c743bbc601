package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Refusal;
import dev.sheaf.sandbox.Reply;
import dev.sheaf.sandbox.Request;
import dev.sheaf.sandbox.Routes;
import dev.sheaf.sandbox.Sandbox;
import dev.sheaf.sandbox.SandboxServer;
import dev.sheaf.sandbox.Store;
import dev.sheaf.sandbox.TaskOutcome;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A running imitation of one Databricks workspace, with one user. */
public final class DatabricksSandbox implements Sandbox {
  /** Fake credentials for OAuth machine-to-machine. */
  public static final String CLIENT_ID = "sandbox-client";

  public static final String CLIENT_SECRET = "sandbox-client-secret";

  private final Store store;
  private final Routes routes = new Routes();
  private final SandboxServer server;
  private final Workspace workspace;
  private volatile Function<String, TaskOutcome> outcomes = key -> TaskOutcome.success();

  private DatabricksSandbox(Store store, String userName, boolean keepsRequests) {
    this.store = store;
    this.server =
        SandboxServer.start(this::serve, Map.of("Authorization", Identity.BEARER), keepsRequests);
    try {
      this.workspace =
          Workspace.over(store, routes, userName, server.url(), key -> outcomes.apply(key));
    } catch (RuntimeException unusableStore) {
      server.close();
      throw unusableStore;
    }
  }

  /** Starts an empty sandbox that forgets everything when it is closed. */
  public static DatabricksSandbox inMemory(String userName) {
    return new DatabricksSandbox(Store.inMemory(), userName, true);
  }

  /**
   * Starts a sandbox whose objects live in the folder. Several processes may share one.
   *
   * @throws UncheckedIOException with a message for the user, if the folder cannot be used
   */
  public static DatabricksSandbox persistent(Path folder, String userName) {
    return persistent(folder, userName, Set.of());
  }

  /** Likewise, with these texts saved only as digests wherever they turn up. */
  public static DatabricksSandbox persistent(Path folder, String userName, Set<String> secrets) {
    return new DatabricksSandbox(Store.persistent(folder, "databricks", secrets), userName, false);
  }

  @Override
  public SandboxServer server() {
    return server;
  }

  @Override
  public String token() {
    return Identity.TOKEN;
  }

  /**
   * Copies of a collection's objects by id, as an unpaged GET would show them. Looking is not a
   * poll. Besides {@link #collections} there are {@code runs}, {@code permissions} (with ids such
   * as {@code /jobs/123}) and {@code grants} (such as {@code schema/main.sales}). Objects that are
   * trashed or being deleted are left out.
   */
  public Map<String, JsonNode> objects(String collection) {
    return store.atomically(() -> workspace.views().objects(collection));
  }

  /** The collections that a bundle can deploy to, named as its kinds. */
  public Set<String> collections() {
    return workspace.views().deployable();
  }

  /** Files and notebooks by stored path, under {@code /Workspace} or {@code /Volumes}. */
  public Map<String, byte[]> files() {
    return store.atomically(workspace::files);
  }

  /** Decides how later runs end, from a task's key or a pipeline's name. */
  public void onRun(Function<String, TaskOutcome> outcomes) {
    this.outcomes = outcomes;
  }

  /**
   * Makes a variable's lookup succeed: while no object has the name, the type's list shows a
   * stand-in, whose id depends only on type and name. Stand-ins are not stored.
   *
   * @throws IllegalArgumentException if bundles have no such lookup
   */
  @Override
  public void assumeExists(String lookupType, String name) {
    workspace.standIns().assume(lookupType, name);
  }

  @Override
  public void close() {
    server.close();
  }

  private Reply serve(Request request) {
    try {
      Identity.authorise(request);
      return store
          .atomically(() -> routes.serve(request))
          .orElseGet(
              () ->
                  Reply.error(
                      404,
                      "ENDPOINT_NOT_FOUND",
                      "The sandbox has no API for '"
                          + request.method()
                          + " "
                          + request.path()
                          + "'."));
    } catch (Refusal refusal) {
      return Reply.error(refusal.status(), refusal.code(), refusal.reason());
    }
  }
}
