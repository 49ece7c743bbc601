package dev.sheaf.deployer.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.deployer.calls.Workers;
import dev.sheaf.deployer.state.Entry;
import dev.sheaf.deployer.state.Intent;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Json;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.deploy.Definitions;
import dev.sheaf.model.deploy.OwnerMark;
import dev.sheaf.model.deploy.PeerState;
import dev.sheaf.model.deploy.Resource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Finds out what exists: the objects in the state, those that another tool or a {@code bind} names,
 * and those that an interrupted deploy or a lost state left behind.
 */
final class Survey {
  /** Past this many searches by name, one listing of the kind is cheaper. */
  private static final int MANY_SEARCHES = 20;

  /**
   * An object that is ours but has no entry yet.
   *
   * @param hint what was probably sent for it
   * @param how tells the user where it came from
   */
  record Candidate(
      Observed live, ObjectNode hint, String how, boolean unfinished, boolean preventDestroy) {}

  final State state;
  final Finder finder = new Finder();
  final Map<Address, Observed> observed = new ConcurrentHashMap<>();
  final Map<Address, Candidate> candidates = new ConcurrentHashMap<>();
  final Map<Address, Address> moved = new HashMap<>();

  private final Destination destination;
  private final Map<Address, Resource> resources;
  private final Findings findings;
  private final Map<String, Address> holders = new ConcurrentHashMap<>();

  Survey(
      Destination destination, Map<Address, Resource> resources, State stored, Findings findings) {
    this.destination = destination;
    this.resources = resources;
    this.state = stored.copy();
    this.findings = findings;
  }

  void run(Optional<PeerState> peer, Map<Address, String> bindings) {
    resources.values().forEach(this::followMove);
    Workers.forEach(state.entries().values(), this::read);
    bindings.forEach(this::bind);
    peer.ifPresent(other -> new Takeover(destination, resources, this, other, findings).run());
    List<Map.Entry<Subject, Observed>> marked = listKinds();
    Workers.forEach(state.intents().values(), this::settle);
    state.intents().clear();
    collectStrays(marked);
  }

  /** The address whose object this is, if any has it. */
  Optional<Address> holderOf(Address kind, String id) {
    return Optional.ofNullable(holders.get(State.objectKey(kind, id)));
  }

  /** Whether an object is neither held by an address nor unbound. */
  boolean unclaimed(Address kind, String id) {
    String key = State.objectKey(kind, id);
    return !holders.containsKey(key) && !state.released().contains(key);
  }

  void hold(Address address, Observed object) {
    observed.put(address, object);
    if (!address.isAttachment()) {
      holders.put(State.objectKey(address, object.id()), address);
    }
  }

  synchronized void record(Entry entry) {
    state.put(entry);
  }

  synchronized Optional<Entry> entry(Address address) {
    return state.entry(address);
  }

  private void followMove(Resource resource) {
    Address to = resource.address();
    Address from = resource.movedFrom().orElse(to);
    if (from.equals(to)) {
      return;
    }
    if (state.entries().containsKey(from) && state.entries().containsKey(to)) {
      findings.add(
          to,
          Diagnostic.error("plan.move", "cannot move " + from + " to " + to + ": both are deployed")
              .atKey(resource.declaration())
              .fixBy("Remove moved_from to delete " + from + ", or unbind " + to + " first."));
      return;
    }
    Optional.ofNullable(state.entries().remove(from))
        .ifPresent(
            entry -> {
              state.put(entry.at(to));
              moved.put(to, from);
            });
    Optional.ofNullable(state.intents().remove(from))
        .ifPresent(
            old ->
                state
                    .intents()
                    .putIfAbsent(
                        to,
                        new Intent(
                            to,
                            old.platform(),
                            old.payload(),
                            old.mark(),
                            old.dependsOn(),
                            old.preventDestroy())));
  }

  private void read(Entry entry) {
    // An attachment is read once its resource is known to stay.
    if (!entry.address().isAttachment()) {
      Subject subject = destination.subject(entry);
      attempt(
          entry.address(),
          () ->
              subject
                  .read(entry)
                  .filter(live -> !outgrown(subject, entry))
                  .ifPresent(live -> hold(entry.address(), live)));
    }
  }

  /** Whether a definition is to become an object on the platform. */
  private boolean outgrown(Subject subject, Entry entry) {
    Resource resource = resources.get(entry.address());
    return Definitions.isId(entry.id())
        && resource != null
        && !subject.rules().isDefinition(Json.of(resource.payload()));
  }

  private void bind(Address address, String id) {
    Observed live =
        destination
            .subject(Objects.requireNonNull(resources.get(address)))
            .read(id)
            .orElseThrow(
                () ->
                    new SheafException(
                        "bind.missing",
                        "there is nothing of kind " + address.kind() + " with the id " + id));
    Address holder = holderOf(address, live.id()).orElse(address);
    Observed bound = observed.getOrDefault(address, live);
    if (!holder.equals(address) || !bound.id().equals(live.id())) {
      throw new SheafException(
          Diagnostic.error(
                  "bind.taken",
                  holder
                      + " is already bound to "
                      + (holder.equals(address) ? bound.id() : live.id()))
              .fixBy("Run `sheaf deployment unbind " + holder + "` first."));
    }
    state.released().remove(State.objectKey(address, live.id()));
    propose(address, new Candidate(live, Json.object(), "bound to " + live.id(), false, false));
  }

  /** Lists each kind that may hold objects which no name leads to, or that needs many searches. */
  private List<Map.Entry<Subject, Observed>> listKinds() {
    boolean unrecorded = state.entries().isEmpty();
    Map<String, Subject> kinds = new TreeMap<>();
    Map<String, Integer> searches = new HashMap<>();
    for (Resource resource : resources.values()) {
      Address address = resource.address();
      if (!address.isAttachment()
          && (unrecorded
              || (!observed.containsKey(address)
                  && searches.merge(address.kind(), 1, Integer::sum) > MANY_SEARCHES))) {
        kinds.computeIfAbsent(address.kind(), unused -> destination.subject(resource));
      }
    }
    state
        .intents()
        .forEach(
            (address, intent) ->
                kinds.computeIfAbsent(
                    address.kind(), unused -> destination.subject(intent.platform(), address)));
    List<Map.Entry<Subject, Observed>> marked = new CopyOnWriteArrayList<>();
    Workers.forEach(
        kinds.values(),
        subject ->
            attempt(
                subject.address(),
                () ->
                    marked.addAll(
                        finder.list(subject).stream()
                            .map(found -> Map.entry(subject, found))
                            .toList())));
    return marked;
  }

  /** Looks for the object that an interrupted deploy was about to make. */
  private void settle(Intent intent) {
    Address address = intent.address();
    Subject subject = destination.subject(intent.platform(), address);
    attempt(
        address,
        () -> {
          List<Observed> namesakes = finder.namesakes(subject, intent.payload());
          List<Observed> found =
              intent.mark().isEmpty()
                  ? namesakes
                  : finder.marked(subject, namesakes, Set.of(intent.mark()));
          for (Observed match : found) {
            if (unclaimed(address, match.id())) {
              subject.read(match.id()).ifPresent(live -> recover(subject, intent, live));
            }
          }
        });
  }

  private void recover(Subject subject, Intent intent, Observed live) {
    Address address = intent.address();
    if (observed.containsKey(address)) {
      stray(subject, live, intent.preventDestroy());
    } else if (resources.containsKey(address)) {
      propose(
          address,
          new Candidate(
              live,
              intent.payload(),
              "an interrupted deploy created it",
              true,
              intent.preventDestroy()));
    } else {
      hold(address, live);
      record(
          new Entry(
              address,
              intent.platform(),
              live.id(),
              "",
              intent.payload(),
              Json.object(),
              intent.mark(),
              live.mark(),
              intent.dependsOn(),
              intent.preventDestroy(),
              // With no mark, a namesake that someone else made since looks just the same.
              intent.mark().isEmpty() ? Entry.Condition.STRAY : Entry.Condition.UNFINISHED,
              List.of()));
    }
  }

  /** Finds what carries this deployment's mark for an address that nobody remembers. */
  private void collectStrays(List<Map.Entry<Subject, Observed>> marked) {
    Set<String> expected = new HashSet<>();
    state.entries().values().forEach(entry -> expected.add(entry.markReadBack()));
    resources.values().stream()
        .flatMap(
            resource -> Stream.concat(Stream.of(resource.address()), resource.movedFrom().stream()))
        .forEach(address -> expected.add(destination.bundle().markOf(address).toString()));
    marked.forEach(
        each -> {
          Subject subject = each.getKey();
          Observed found = each.getValue();
          if (OwnerMark.parse(found.mark()).filter(subject.owner()::sameDeployment).isPresent()
              && !expected.contains(found.mark())
              && unclaimed(subject.address(), found.id())) {
            attempt(
                subject.address(),
                () -> subject.read(found.id()).ifPresent(live -> stray(subject, live, false)));
          }
        });
  }

  /** Records an object of ours that no address wants. */
  void stray(Subject subject, Observed live, boolean preventDestroy) {
    Address address =
        new Address(subject.address().kind(), "stray_" + live.id().replaceAll("[^A-Za-z0-9]", "_"));
    recordUnsure(address, subject, live, preventDestroy);
  }

  void recordUnsure(Address address, Subject subject, Observed live, boolean preventDestroy) {
    hold(address, live);
    record(
        new Entry(
            address,
            subject.platform(),
            live.id(),
            "",
            Json.object(),
            Json.object(),
            live.mark(),
            live.mark(),
            List.of(),
            preventDestroy,
            Entry.Condition.STRAY,
            List.of()));
  }

  void propose(Address address, Candidate candidate) {
    hold(address, candidate.live());
    candidates.put(address, candidate);
  }

  void attempt(Address address, Runnable calls) {
    Blame.attempt(address, Optional.ofNullable(resources.get(address)), calls);
  }
}
