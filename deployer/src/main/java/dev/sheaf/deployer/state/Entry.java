package dev.sheaf.deployer.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.model.Address;
import java.util.List;

/**
 * The record of one deployed object. Its payloads are sealed, and lack the owner mark.
 *
 * @param readBack its writable fields right after {@code sent} was written
 * @param mark the owner mark that was sent
 * @param markReadBack the one that it then carried: an alias, if the mark could not be rewritten
 */
public record Entry(
    Address address,
    String platform,
    String id,
    ObjectNode sent,
    ObjectNode readBack,
    String mark,
    String markReadBack,
    List<Address> dependsOn,
    boolean preventDestroy,
    Condition condition) {
  /** How far the record can be trusted. */
  public enum Condition {
    SETTLED,
    /** A write was about to start, or did not finish. The next deploy writes it again. */
    UNFINISHED,
    /** It carries our mark, but its record was lost and the bundle does not name it. */
    STRAY
  }

  public Entry at(Address other) {
    return new Entry(
        other,
        platform,
        id,
        sent,
        readBack,
        mark,
        markReadBack,
        dependsOn,
        preventDestroy,
        condition);
  }

  public Entry in(Condition other) {
    return new Entry(
        address,
        platform,
        id,
        sent,
        readBack,
        mark,
        markReadBack,
        dependsOn,
        preventDestroy,
        other);
  }

  public Entry holding(ObjectNode otherSent, ObjectNode otherReadBack) {
    return new Entry(
        address,
        platform,
        id,
        otherSent,
        otherReadBack,
        mark,
        markReadBack,
        dependsOn,
        preventDestroy,
        condition);
  }

  public Entry marked(String otherMark, String otherMarkReadBack) {
    return new Entry(
        address,
        platform,
        id,
        sent,
        readBack,
        otherMark,
        otherMarkReadBack,
        dependsOn,
        preventDestroy,
        condition);
  }

  public Entry declared(List<Address> dependencies, boolean protect) {
    return new Entry(
        address,
        platform,
        id,
        sent,
        readBack,
        mark,
        markReadBack,
        dependencies,
        protect,
        condition);
  }
}
