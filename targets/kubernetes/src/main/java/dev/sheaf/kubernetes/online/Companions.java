package dev.sheaf.kubernetes.online;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.kubernetes.api.Cluster;
import dev.sheaf.kubernetes.api.Listings;
import dev.sheaf.kubernetes.api.Type;
import dev.sheaf.model.Json;
import dev.sheaf.model.container.Labels;
import dev.sheaf.model.deploy.OwnerMark;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that are deployed with another: a notebook's claims, a job's files, a workflow's
 * schedule. A claim outlives its parent, unless it says otherwise.
 */
public record Companions(Cluster cluster, Type parentType) {
  /** The field of a payload that holds their manifests, each under its kind and name. */
  public static final String FIELD = "companions";

  /**
   * Their own key for the mark, so that a kept claim is never taken for a stray volume and deleted.
   */
  static final String OWNER = "sheaf_parent_owner";

  public static final String DISPOSABLE = "sheaf_delete_with_notebook";

  public static String keyOf(Type type, String name) {
    return type.kind() + "_" + name;
  }

  public static boolean goesWithParent(JsonNode companion) {
    return Type.of(companion) != Type.CLAIM
        || companion.at("/metadata/annotations").path(DISPOSABLE).asBoolean();
  }

  /** Those that a live object has. One that it merely mounts is not among them. */
  List<ObjectNode> of(JsonNode parent) {
    String name = Cluster.nameOf(parent);
    Stream<Optional<ObjectNode>> claims =
        parentType == Type.NOTEBOOK
            ? parent.findValuesAsText("claimName").stream()
                .distinct()
                .map(claim -> cluster.listings().find(Type.CLAIM, claim))
            : Stream.empty();
    Stream<Optional<ObjectNode>> files =
        parent.path("spec").findValues("configMap").stream()
            .map(source -> source.path("name").asText())
            .distinct()
            .map(map -> cluster.listings().find(Type.CONFIG_MAP, map));
    Stream<Optional<ObjectNode>> schedule =
        parentType == Type.WORKFLOW_TEMPLATE
            ? Stream.of(cluster.listings().find(Type.CRON_WORKFLOW, name))
            : Stream.empty();
    return Stream.of(claims, files, schedule)
        .flatMap(found -> found)
        .flatMap(Optional::stream)
        .filter(
            found ->
                !Cluster.isTerminating(found)
                    && found
                        .at("/metadata/labels")
                        .path(Listings.PARENT)
                        .asText()
                        .equals(labelOf(parentType, name)))
        .toList();
  }

  /** Makes or updates those in a payload that pass the test. */
  void apply(JsonNode payload, Predicate<Type> chosen) {
    for (ObjectNode manifest : manifests(payload)) {
      Type type = Type.of(manifest);
      if (!chosen.test(type)) {
        continue;
      }
      cluster
          .retrier()
          .repeatable(
              () ->
                  ObjectClient.settled(cluster, type, Cluster.nameOf(manifest))
                      .filter(
                          live ->
                              type == Type.CLAIM
                                  || live.at("/metadata/labels")
                                      .path(Listings.PARENT)
                                      .equals(
                                          manifest.at("/metadata/labels").path(Listings.PARENT)))
                      .map(live -> ObjectClient.converge(cluster, live, manifest))
                      .orElseGet(() -> cluster.applyNew(manifest)));
    }
  }

  /**
   * Lets go of those that a payload no longer has. A claim stays, with the mark by which it can be
   * picked up again.
   */
  void prune(JsonNode parent, JsonNode payload) {
    for (ObjectNode old : of(parent)) {
      if (payload.path(FIELD).has(keyOf(Type.of(old), Cluster.nameOf(old)))) {
        continue;
      }
      if (Type.of(old) == Type.CLAIM) {
        ObjectNode change = Json.object();
        change.withObject("/metadata/labels").putNull(Listings.PARENT);
        change.withObject("/metadata/annotations").putNull(DISPOSABLE);
        cluster.patch(Type.CLAIM, Cluster.nameOf(old), change);
      } else {
        ObjectClient.remove(cluster, old);
      }
    }
  }

  /** Deletes those of a live object that pass the test. */
  void delete(JsonNode parent, Predicate<JsonNode> chosen) {
    of(parent).stream().filter(chosen).forEach(each -> ObjectClient.remove(cluster, each));
  }

  /** Those in a payload, labelled with their parent and its mark. */
  public static List<ObjectNode> manifests(JsonNode payload) {
    return payload
        .path(FIELD)
        .valueStream()
        .map(
            declared -> {
              ObjectNode manifest = declared.deepCopy();
              manifest
                  .withObject("/metadata/labels")
                  .put(Listings.PARENT, labelOf(Type.of(payload), payload.path("name").asText()))
                  .set(OWNER, payload.at("/metadata/labels").path(OwnerMark.KEY));
              return manifest;
            })
        .toList();
  }

  private static String labelOf(Type parentType, String parent) {
    return Labels.spell(parentType.kind().substring(0, 4) + "." + parent);
  }
}
