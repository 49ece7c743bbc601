package dev.sheaf.kubernetes.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.kubernetes.client.KubeConfig;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Json;
import dev.sheaf.model.deploy.ApiException;
import dev.sheaf.model.deploy.ConnectionSettings;
import dev.sheaf.model.deploy.Retrier;
import dev.sheaf.model.http.Http;
import dev.sheaf.model.http.Transport;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One namespace of an API server. */
public final class Cluster {
  private static final String JSON = "application/json";
  private static final String WRITER = "?fieldManager=sheaf";
  private static final String PAGE = "500";

  private final ConnectionSettings settings;
  private final Transport transport;
  private final Listings listings = new Listings(this);
  private volatile Access access;

  public Cluster(ConnectionSettings settings) {
    this.settings = settings;
    this.access = signIn(settings);
    Map<String, String> env = new HashMap<>(settings.env());
    if (!access.proxy().isEmpty()) {
      env.put("HTTPS_PROXY", access.proxy());
    }
    this.transport =
        new Transport(access.http(), env, settings.log(), "kubernetes.context and the kubeconfig");
  }

  public static Diagnostic noNamespace(String namespace) {
    return Diagnostic.error("kubernetes.no-namespace", "the cluster has no namespace " + namespace)
        .fixBy(
            "Check kubernetes.namespace, or ask the administrator for it; in Kubeflow that is a profile.");
  }

  public static Diagnostic noRight(List<String> verbs, String resource, String namespace) {
    return Diagnostic.error(
            "kubernetes.rights",
            "you may not "
                + String.join(", ", verbs)
                + " "
                + resource
                + " in the namespace "
                + namespace)
        .fixBy(
            "Check the namespace, or ask the administrator for a role with these verbs, such as Kubeflow's contributor role.");
  }

  public ConnectionSettings settings() {
    return settings;
  }

  public Retrier retrier() {
    return settings.retrier();
  }

  public Access access() {
    return access;
  }

  public String namespace() {
    return access.namespace();
  }

  public Listings listings() {
    return listings;
  }

  public Optional<ObjectNode> get(Type type, String name) {
    Optional<ObjectNode> found =
        ApiException.unless(
            ApiException.Failure.GONE,
            () -> object(retrier().repeatable(() -> send("GET", type, below(name), JSON, null))));
    listings.note(type, name, found);
    return found;
  }

  /** Every object of a type that fits a label selector, which may be empty. */
  public List<ObjectNode> list(Type type, String selector) {
    List<ObjectNode> all = new ArrayList<>();
    Map<String, String> query = new TreeMap<>(Map.of("limit", PAGE));
    if (!selector.isEmpty()) {
      query.put("labelSelector", selector);
    }
    String next;
    do {
      JsonNode page =
          object(retrier().repeatable(() -> send("GET", type, Http.query(query), JSON, null)));
      // A list of a built-in kind leaves these out of its items.
      page.path("items")
          .forEach(
              item ->
                  all.add(
                      trimmed(item).put("apiVersion", type.apiVersion()).put("kind", type.kind())));
      next = page.at("/metadata/continue").asText();
      query.put("continue", next);
    } while (!next.isEmpty());
    return all;
  }

  /**
   * Makes an object by server-side apply, in one attempt. A stale version makes the server refuse
   * if there is one already, which a plain apply would take over.
   */
  public ObjectNode applyNew(ObjectNode manifest) {
    ObjectNode body = manifest.deepCopy();
    body.withObjectProperty("metadata").put("resourceVersion", "1");
    try {
      return retrier().once(() -> apply(body));
    } catch (ApiException e) {
      if (e.failure() != ApiException.Failure.EXISTS) {
        throw e;
      }
      throw new ApiException(
          e.failure(),
          e.status(),
          Duration.ZERO,
          Diagnostic.error(
                  "apply.name-taken",
                  "someone else has a " + Type.of(body).kind() + " named " + nameOf(body))
              .fixBy("Choose another name."));
    }
  }

  /**
   * Applies over what others have changed. The uid keeps it from making an object that has gone, or
   * changing its successor.
   */
  public ObjectNode applyOver(JsonNode live, ObjectNode manifest) {
    ObjectNode body = manifest.deepCopy();
    body.withObjectProperty("metadata").set("uid", live.at("/metadata/uid"));
    return retrier().repeatable(() -> apply(body));
  }

  /** Sets or, with null, removes fields, without making them part of what is applied. */
  public ObjectNode patch(Type type, String name, JsonNode changes) {
    return retrier()
        .repeatable(
            () ->
                write(
                    "PATCH",
                    type,
                    name,
                    below(name) + WRITER + "-edit",
                    "application/merge-patch+json",
                    changes));
  }

  /** Empty if the name is taken, perhaps by this very request. */
  public Optional<ObjectNode> post(ObjectNode manifest) {
    return ApiException.unless(
        ApiException.Failure.EXISTS,
        () ->
            retrier()
                .repeatable(
                    () ->
                        write(
                            "POST",
                            Type.of(manifest),
                            nameOf(manifest),
                            WRITER + "&fieldValidation=Strict",
                            JSON,
                            manifest)));
  }

  public ObjectNode put(ObjectNode manifest) {
    return retrier()
        .repeatable(
            () ->
                write(
                    "PUT",
                    Type.of(manifest),
                    nameOf(manifest),
                    below(nameOf(manifest)) + WRITER,
                    JSON,
                    manifest));
  }

  /** Deletes an object, unless it has gone or its metadata no longer has these values. */
  public void delete(Type type, String name, JsonNode preconditions) {
    ObjectNode options =
        Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
    listings.doubt(type, name);
    ApiException.unless(
        ApiException.Failure.EXISTS,
        () ->
            ApiException.unless(
                ApiException.Failure.GONE,
                () ->
                    retrier().repeatable(() -> send("DELETE", type, below(name), JSON, options))));
  }

  /** A pod's log, each line after its time. */
  public String log(String pod, Map<String, String> query) {
    return new String(
        retrier()
            .repeatable(
                () -> send("GET", Type.POD, below(pod) + "/log" + Http.query(query), JSON, null)),
        UTF_8);
  }

  /** Asks the server something that it does not store, such as who we are. */
  public JsonNode review(String apiVersion, String kind, ObjectNode question) {
    String path = "/apis/" + apiVersion + "/" + kind.toLowerCase(Locale.ROOT) + "s";
    question.put("apiVersion", apiVersion).put("kind", kind);
    return object(
            retrier().repeatable(() -> exchange("POST", path, JSON, question, Optional.empty())))
        .path("status");
  }

  /** False only if the server says so. Many users may not read their namespace. */
  public boolean namespaceExists() {
    try {
      retrier()
          .repeatable(
              () ->
                  exchange(
                      "GET",
                      "/api/v1/namespaces" + below(namespace()),
                      JSON,
                      null,
                      Optional.empty()));
      return true;
    } catch (ApiException e) {
      return e.status() != 404;
    }
  }

  public static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  public static boolean isTerminating(JsonNode object) {
    return object.path("metadata").hasNonNull("deletionTimestamp");
  }

  private ObjectNode apply(ObjectNode body) {
    return write(
        "PATCH",
        Type.of(body),
        nameOf(body),
        below(nameOf(body)) + WRITER + "&force=true",
        "application/apply-patch+yaml",
        body);
  }

  private ObjectNode write(
      String method, Type type, String name, String suffix, String contentType, JsonNode body) {
    listings.doubt(type, name);
    ObjectNode written = object(send(method, type, suffix, contentType, body));
    listings.note(type, name, Optional.of(written));
    return written;
  }

  private byte[] send(
      String method, Type type, String suffix, String contentType, @Nullable JsonNode body) {
    return exchange(method, type.path(namespace()) + suffix, contentType, body, Optional.of(type));
  }

  private byte[] exchange(
      String method,
      String path,
      String contentType,
      @Nullable JsonNode body,
      Optional<Type> type) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(access.server() + path))
            .header("Accept", JSON + ", */*")
            .header("Accept-Encoding", "gzip")
            .header("Content-Type", contentType)
            .header("User-Agent", "sheaf")
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(encode(body)));
    Access used = access;
    HttpResponse<byte[]> response = sendAs(used, request);
    if (response.statusCode() == 401 && renew(used)) {
      response = sendAs(access, request);
    }
    if (response.statusCode() / 100 != 2) {
      throw Refusals.of(response, type, namespace());
    }
    return response.body();
  }

  /**
   * An apply is read as YAML, which takes these characters only when they are escaped, and
   * surrogates only when they are not.
   */
  private static byte[] encode(JsonNode body) {
    StringBuilder text = new StringBuilder();
    for (char c : body.toString().toCharArray()) {
      if (c >= 0x7f && (c <= 0x9f || c == 0x2028 || c == 0x2029 || c == 0xfeff || c >= 0xfffe)) {
        text.append("\\u%04x".formatted((int) c));
      } else {
        text.append(c);
      }
    }
    return text.toString().getBytes(UTF_8);
  }

  private HttpResponse<byte[]> sendAs(Access who, HttpRequest.Builder request) {
    return transport.send(
        (who.authorization().isEmpty()
                ? request
                : request.setHeader("Authorization", who.authorization()))
            .build());
  }

  /** Plugins and pods hand out tokens that expire. One for another server is never used. */
  private synchronized boolean renew(Access stale) {
    if (access.authorization().equals(stale.authorization())) {
      Access fresh = signIn(settings);
      access =
          fresh.server().equals(stale.server()) && fresh.namespace().equals(stale.namespace())
              ? fresh
              : stale;
    }
    return !access.authorization().equals(stale.authorization());
  }

  private static Access signIn(ConnectionSettings settings) {
    return settings
        .sandbox()
        .map(
            sandbox ->
                new Access(
                    sandbox.url(),
                    settings
                        .bundle()
                        .textAt("kubernetes", "namespace")
                        .filter(name -> !name.isEmpty())
                        .orElse("sandbox"),
                    "Bearer " + sandbox.token(),
                    "",
                    "",
                    HttpClient.newBuilder()))
        .orElseGet(() -> new KubeConfig(settings).access());
  }

  private static ObjectNode object(byte[] body) {
    JsonNode json = Http.jsonOrMissing(body);
    if (!json.has("kind")) {
      throw new ApiException(
          ApiException.Failure.UNCERTAIN,
          0,
          Duration.ZERO,
          Diagnostic.error("api.garbled", "the answer is not a Kubernetes object")
              .fixBy("Check the server in the kubeconfig, and any proxy."));
    }
    return trimmed(json);
  }

  private static ObjectNode trimmed(JsonNode object) {
    Json.objectOrEmpty(object.path("metadata")).remove("managedFields");
    return (ObjectNode) object;
  }

  private static String below(String name) {
    return "/" + Http.escape(name);
  }
}
