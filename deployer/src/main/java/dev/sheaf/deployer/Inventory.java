package dev.sheaf.deployer;

import dev.sheaf.deployer.plan.Destination;
import dev.sheaf.deployer.state.Journal;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.deploy.Resource;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The ids of what is deployed, from the records alone: no object is read. */
public final class Inventory {
  private Inventory() {}

  /** Ours, and those that another tool has deployed from the same bundle since we last did. */
  public static NavigableMap<Address, String> ids(Destination destination) {
    Optional<State> state = Journal.load(destination.store());
    NavigableMap<Address, String> ids = new TreeMap<>();
    state.ifPresent(
        stored -> stored.entries().forEach((address, entry) -> ids.put(address, entry.id())));
    Set<String> released = state.map(State::released).orElse(Set.of());
    destination
        .site()
        .peerState()
        .filter(peer -> !peer.revision().equals(state.map(State::peerRevision).orElse("")))
        .ifPresent(
            peer ->
                peer.resources()
                    .forEach(
                        (address, known) -> {
                          if (!released.contains(State.objectKey(address, known.id()))) {
                            ids.put(address, known.id());
                          }
                        }));
    for (Resource resource : destination.bundle().resources()) {
      resource
          .movedFrom()
          .map(ids::remove)
          .ifPresent(id -> ids.putIfAbsent(resource.address(), id));
    }
    ids.keySet().removeIf(Address::isAttachment);
    return ids;
  }
}
