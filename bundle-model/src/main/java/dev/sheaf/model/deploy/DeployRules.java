package dev.sheaf.model.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** All that the deployer needs to know about one kind. Patterns are {@link FieldPattern}s. */
public final class DeployRules {
  private record Keys(FieldPattern list, List<String> fields) {}

  private record Respelling(FieldPattern field, UnaryOperator<String> canonical) {}

  private final Map<Trait, List<FieldPattern>> traits;
  private final List<Keys> keys;
  private final List<Respelling> respellings;
  private final List<String> nameFields;
  private final boolean uniqueNames;
  private final Optional<MarkSlot> markSlot;
  private final Function<JsonNode, String> loss;
  private final Set<String> containers;
  private final String interruption;

  private DeployRules(Builder builder) {
    traits = Map.copyOf(builder.traits);
    keys = List.copyOf(builder.keys);
    respellings = List.copyOf(builder.respellings);
    nameFields = builder.nameFields;
    uniqueNames = builder.uniqueNames;
    markSlot = builder.markSlot;
    loss = builder.loss;
    containers = builder.containers;
    interruption = builder.interruption;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Whether the field at {@code path}, or one that holds it, has the trait. */
  public boolean has(Trait trait, FieldPath path) {
    boolean exact = trait == Trait.UNORDERED || trait == Trait.NEVER_FILLED;
    for (FieldPattern pattern : traits.getOrDefault(trait, List.of())) {
      if (exact ? pattern.picks(path) : pattern.covers(path)) {
        return true;
      }
    }
    return false;
  }

  /** The fields that identify an item of the list at {@code path}; each item has one of them. */
  public List<String> keysOf(FieldPath path) {
    return keys.stream()
        .filter(rule -> rule.list.picks(path))
        .findFirst()
        .map(Keys::fields)
        .orElse(List.of());
  }

  /** The spelling that the service gives to {@code text} at {@code path}. */
  public String canonical(FieldPath path, String text) {
    return respellings.stream()
        .filter(rule -> rule.field.picks(path))
        .findFirst()
        .map(rule -> rule.canonical.apply(text))
        .orElse(text);
  }

  /** The top-level fields that together name an object. */
  public List<String> nameFields() {
    return nameFields;
  }

  /** What two namesakes have in common. */
  public List<String> nameOf(JsonNode fields) {
    return nameFields.stream()
        .map(field -> canonical(FieldPath.ROOT.field(field), fields.path(field).asText()))
        .toList();
  }

  /** Whether the service refuses a second object of one name. */
  public boolean uniqueNames() {
    return uniqueNames;
  }

  public Optional<MarkSlot> markSlot() {
    return markSlot;
  }

  /** The data that deleting an object with these fields loses; empty text for none. */
  public String loss(JsonNode sent) {
    return loss.apply(sent);
  }

  /** Whether an object goes when the one of {@code kind} that it depends on is deleted. */
  public boolean livesIn(String kind) {
    return containers.contains(kind);
  }

  /** What an update disturbs; empty text for nothing. */
  public String interruption() {
    return interruption;
  }

  /** Declares a kind. */
  public static final class Builder {
    private final Map<Trait, List<FieldPattern>> traits = new EnumMap<>(Trait.class);
    private final List<Keys> keys = new ArrayList<>();
    private final List<Respelling> respellings = new ArrayList<>();
    private List<String> nameFields = List.of();
    private boolean uniqueNames;
    private Optional<MarkSlot> markSlot = Optional.empty();
    private Function<JsonNode, String> loss = sent -> "";
    private Set<String> containers = Set.of();

    private String interruption = "";

    private Builder() {}

    public Builder fields(Trait trait, String... patterns) {
      traits.put(
          trait,
          Stream.concat(
                  traits.getOrDefault(trait, List.of()).stream(),
                  Stream.of(patterns).map(FieldPattern::of))
              .toList());
      return this;
    }

    /** A list whose items are told apart by whichever of {@code fields} they have. */
    public Builder keyed(String pattern, String... fields) {
      keys.add(new Keys(FieldPattern.of(pattern), List.of(fields)));
      return this;
    }

    public Builder respelled(UnaryOperator<String> canonical, String... patterns) {
      Stream.of(patterns)
          .forEach(pattern -> respellings.add(new Respelling(FieldPattern.of(pattern), canonical)));
      return this;
    }

    /** Named by these fields, though several objects may share a name. */
    public Builder namedBy(String... fields) {
      nameFields = List.of(fields);
      return this;
    }

    public Builder uniquelyNamedBy(String... fields) {
      uniqueNames = true;
      return namedBy(fields);
    }

    public Builder marked(MarkSlot slot) {
      markSlot = Optional.of(slot);
      return this;
    }

    /** Makes every delete and replace ask first. */
    public Builder deleteLoses(String what) {
      return deleteLoses(sent -> what);
    }

    public Builder deleteLoses(Function<JsonNode, String> what) {
      loss = what;
      return this;
    }

    public Builder livesIn(String... kinds) {
      containers = Set.of(kinds);
      return this;
    }

    /** The plan says so, and the owner mark alone is never a reason to update. */
    public Builder updateInterrupts(String how) {
      interruption = how;
      return this;
    }

    /** Adds rules that several kinds share. */
    public Builder with(UnaryOperator<Builder> shared) {
      return shared.apply(this);
    }

    public DeployRules build() {
      return new DeployRules(this);
    }
  }
}
