package dev.sheaf.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Names a resource: {@code jobs.train}. Something attached to a resource, with no life of its own,
 * has a part as well: {@code jobs.train.permissions}.
 */
public record Address(String kind, String key, String part) implements Comparable<Address> {
  public Address(String kind, String key) {
    this(kind, key, "");
  }

  /** The resource that a {@code resources.KIND.KEY...} path leads into. */
  public static Address of(ValuePath path) {
    return new Address(path.keyAt(1), path.keyAt(2));
  }

  /** Reads {@code kind.key}. */
  public static Optional<Address> parse(String text) {
    String[] parts = text.split("\\.", 2);
    return parts.length == 2 ? Optional.of(new Address(parts[0], parts[1])) : Optional.empty();
  }

  public Address attachment(String name) {
    return new Address(kind, key, name);
  }

  public boolean isAttachment() {
    return !part.isEmpty();
  }

  /** The resource itself, or the one that this is attached to. */
  public Address resource() {
    return new Address(kind, key);
  }

  /** Its place in the bundle. */
  public ValuePath path() {
    return isAttachment()
        ? ValuePath.of("resources", kind, key, part)
        : ValuePath.of("resources", kind, key);
  }

  // Written out, because every command needs them and the JVM takes 15 ms to link a record's own.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address address && compareTo(address) == 0;
  }

  @Override
  public int hashCode() {
    return (kind.hashCode() * 31 + key.hashCode()) * 31 + part.hashCode();
  }

  @Override
  public int compareTo(Address other) {
    int byKind = kind.compareTo(other.kind);
    int byKey = byKind != 0 ? byKind : key.compareTo(other.key);
    return byKey != 0 ? byKey : part.compareTo(other.part);
  }

  @Override
  public String toString() {
    return kind + "." + key + (isAttachment() ? "." + part : "");
  }
}
