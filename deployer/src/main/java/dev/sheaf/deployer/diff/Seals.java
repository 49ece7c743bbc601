package dev.sheaf.deployer.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.model.Json;
import dev.sheaf.model.Sha256;
import dev.sheaf.model.deploy.DeployRules;
import dev.sheaf.model.deploy.FieldPath;
import dev.sheaf.model.deploy.Secrets;
import dev.sheaf.model.deploy.Trait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Swaps the secrets in one object's payloads for salted digests. Everything after this compares and
 * stores digests, so a changed secret is noticed but never held.
 */
public final class Seals {
  private static final String PREFIX = "sheaf-secret:";

  /** A shorter secret turns up inside other text by chance. */
  private static final int SHORTEST_SEARCHED = 4;

  private final Differ differ;
  private final String salt;
  private final List<String> searched;
  private final Set<String> digests = new HashSet<>();
  private final Set<FieldPath> places = new HashSet<>();

  /**
   * Starts with what the bundle knows.
   *
   * @param secrets the texts of the bundle's sensitive variables
   */
  public Seals(DeployRules rules, String salt, Set<String> secrets) {
    this.differ = new Differ(rules);
    this.salt = salt;
    this.searched =
        secrets.stream().filter(secret -> secret.length() >= SHORTEST_SEARCHED).toList();
  }

  /** Learns a value that was made from a sensitive variable. */
  public void learn(String secret) {
    digests.add(digest(secret));
  }

  /** Learns the secrets of a sealed payload, and that whatever stands in their places is one. */
  public void learn(JsonNode sealed) {
    if (holdsSecret(sealed)) {
      differ
          .leaves(FieldPath.ROOT, sealed)
          .forEach(
              (path, leaf) -> {
                if (isSealed(leaf)) {
                  digests.add(leaf.asText());
                  places.add(path);
                }
              });
    }
  }

  public ObjectNode seal(ObjectNode payload) {
    if (searched.isEmpty() && digests.isEmpty() && !differ.rules().uses(Trait.SECRET)) {
      return payload.deepCopy();
    }
    // By value first: a list item's key may be a secret, and places are spelt with sealed keys.
    JsonNode sealed = seal(FieldPath.ROOT, payload, this::secret);
    return (ObjectNode)
        (places.isEmpty()
            ? sealed
            : seal(FieldPath.ROOT, sealed, (path, leaf) -> places.contains(path)));
  }

  /**
   * The payload with its secrets put back, from another that holds them; empty if one is not there.
   */
  public Optional<ObjectNode> unseal(ObjectNode sealed, ObjectNode source) {
    Map<String, JsonNode> known = new HashMap<>();
    differ
        .leaves(FieldPath.ROOT, source)
        .values()
        .forEach(leaf -> known.put(digest(leaf.asText()), leaf));
    return known.keySet().containsAll(digestsIn(sealed))
        ? Optional.of(
            (ObjectNode) replaceSealed(sealed, leaf -> known.getOrDefault(leaf.asText(), leaf)))
        : Optional.empty();
  }

  /** A copy for people to read. */
  public static JsonNode mask(JsonNode sealed) {
    return replaceSealed(sealed, leaf -> TextNode.valueOf(Secrets.MASK));
  }

  private static JsonNode replaceSealed(JsonNode sealed, UnaryOperator<JsonNode> change) {
    if (sealed.isObject()) {
      ObjectNode copy = Json.object();
      sealed.forEachEntry((name, field) -> copy.set(name, replaceSealed(field, change)));
      return copy;
    }
    if (sealed.isArray()) {
      return Json.array()
          .addAll(sealed.valueStream().map(item -> replaceSealed(item, change)).toList());
    }
    return isSealed(sealed) ? change.apply(sealed) : sealed;
  }

  /** A copy without its secrets, for a reader that would take a digest for the value. */
  public static JsonNode omit(JsonNode sealed) {
    JsonNode copy = sealed.deepCopy();
    removeSealed(copy);
    return copy;
  }

  /** The digests in a sealed payload. */
  public static Set<String> digestsIn(JsonNode node) {
    return isSealed(node)
        ? Set.of(node.asText())
        : node.valueStream()
            .flatMap(child -> digestsIn(child).stream())
            .collect(Collectors.toSet());
  }

  private static boolean holdsSecret(JsonNode node) {
    return isSealed(node) || node.valueStream().anyMatch(Seals::holdsSecret);
  }

  private static void removeSealed(JsonNode node) {
    if (node instanceof ContainerNode<?> container) {
      container.removeIf(Seals::isSealed).forEach(Seals::removeSealed);
    }
  }

  private static boolean isSealed(JsonNode node) {
    return node.isTextual() && node.asText().startsWith(PREFIX);
  }

  private boolean secret(FieldPath path, JsonNode leaf) {
    return differ.rules().has(Trait.SECRET, path)
        || searched.stream().anyMatch(leaf.asText()::contains)
        || (!digests.isEmpty() && digests.contains(digest(leaf.asText())));
  }

  private JsonNode seal(FieldPath path, JsonNode node, BiPredicate<FieldPath, JsonNode> secret) {
    if (!node.isContainerNode()) {
      boolean open = !isSealed(node) && !node.isNull() && !node.asText().isEmpty();
      return open && secret.test(path, node) ? TextNode.valueOf(digest(node.asText())) : node;
    }
    ObjectNode fields = Json.object();
    ArrayNode items = Json.array();
    differ
        .children(path, node)
        .forEach(
            (step, child) -> {
              JsonNode sealed = seal(path.then(step), child, secret);
              if (step instanceof FieldPath.Field field) {
                fields.set(field.name(), sealed);
              } else {
                items.add(sealed);
              }
            });
    return node.isObject() ? fields : items;
  }

  private String digest(String secret) {
    return PREFIX + Sha256.of(salt, secret).substring(0, 32);
  }
}
