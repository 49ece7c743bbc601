package dev.sheaf.deployer.plan;

import dev.sheaf.deployer.state.Entry;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Match;
import dev.sheaf.model.Severity;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.compile.Upload;
import dev.sheaf.model.deploy.CompiledBundle;
import dev.sheaf.model.deploy.PeerState;
import dev.sheaf.model.deploy.Resource;
import dev.sheaf.model.deploy.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes one plan from a bundle, its state and the live objects. */
public final class Planner {
  private final Destination destination;
  private final PlanOptions options;
  private final State stored;
  private final Map<Address, Resource> resources = new TreeMap<>();
  private final Findings findings = new Findings();
  private final Map<Address, Step> steps = new ConcurrentHashMap<>();

  private Planner(Destination destination, PlanOptions options, State stored) {
    this.destination = destination;
    this.options = options;
    this.stored = stored;
    destination
        .bundle()
        .resources()
        .forEach(resource -> resources.put(resource.address(), resource));
  }

  /**
   * Plans.
   *
   * @param state the stored state, if there is one
   * @throws SheafException with everything that stands in the way
   */
  public static Plan plan(Destination destination, PlanOptions options, Optional<State> state) {
    CompiledBundle bundle = destination.bundle();
    State stored =
        state.orElseGet(
            () ->
                new State(
                    new State.Identity(
                        bundle.name(),
                        bundle.target(),
                        UUID.randomUUID().toString(),
                        options.salt()),
                    0));
    return new Planner(destination, options, stored).plan();
  }

  private Plan plan() {
    Set<Address> scope = scope(address -> List.of());
    Predicate<Address> inScope = address -> scope.isEmpty() || scope.contains(address.resource());
    dropUndeployable(inScope);

    Stream.concat(
            resources.values().stream().map(Resource::platform),
            stored.entries().values().stream().map(Entry::platform))
        .distinct()
        .forEach(platform -> destination.connections().apply(platform).forgetReads());
    Optional<PeerState> peer = destination.site().peerState();
    Survey survey = new Survey(destination, resources, stored, findings);
    survey.run(peer, options.bindings());
    boolean otherOwner =
        !stored.identity().bundle().equals(destination.bundle().name())
            || !stored.identity().target().equals(destination.bundle().target());
    Removals removals =
        new Removals(destination, survey, otherOwner, options.goal() == PlanOptions.Goal.DESTROY);
    survey.state.entries().values().stream()
        .filter(entry -> !resources.containsKey(entry.address()))
        .forEach(entry -> steps.put(entry.address(), removals.plan(entry)));
    NameCheck names = new NameCheck(survey, findings, options.allowDuplicates());
    Containment containment = new Containment(destination, survey, resources);
    new ResourcePlanner(destination, survey, names, findings, containment, steps)
        .planAll(resources);

    Findings verdict = options.goal() == PlanOptions.Goal.DEPLOY ? findings : new Findings();
    if (options.goal() == PlanOptions.Goal.DESTROY) {
      steps.clear();
      names.inherits.clear();
      survey
          .state
          .entries()
          .values()
          .forEach(entry -> steps.put(entry.address(), removals.plan(entry)));
    }
    // What is in a container shares its fate, selected or not.
    scope.addAll(
        scope(
            address ->
                Optional.ofNullable(steps.get(address))
                        .filter(step -> step.action().givesNewId())
                        .isPresent()
                    ? containment.contentsOf(address)
                    : List.of()));
    steps.keySet().removeIf(address -> !inScope.test(address) || options.goal().syncs());
    if (options.goal().changesResources()) {
      steps.forEach(
          (address, step) ->
              Removals.protection(step, Optional.ofNullable(resources.get(address)))
                  .ifPresent(error -> verdict.add(address, error)));
    }
    names.inherits.forEach((heir, holder) -> checkInheritance(heir, holder, verdict));
    Removals.doubtMoves(steps, verdict);
    List<Diagnostic> notices = new ArrayList<>(verdict.about(inScope));
    if (options.goal() == PlanOptions.Goal.DEPLOY) {
      notices.addAll(destination.site().obstacles());
    }
    if (notices.stream().anyMatch(notice -> notice.severity() == Severity.ERROR)) {
      throw new SheafException(notices);
    }
    return assemble(
        survey, Ordering.waits(steps, names.inherits, containment), peer.isPresent(), notices);
  }

  private Plan assemble(
      Survey survey, Map<Address, Set<Address>> waits, boolean hasPeer, List<Diagnostic> notices) {
    List<Step> ordered =
        Ordering.levels(waits, resources).stream()
            .flatMap(List::stream)
            .map(address -> Objects.requireNonNull(steps.get(address)))
            .toList();
    Site site = destination.site();
    FileChanges files = FileChanges.NONE;
    boolean stale = false;
    if (options.goal() == PlanOptions.Goal.FULL_SYNC) {
      survey
          .state
          .files()
          .replaceAll(
              (path, file) ->
                  file.role() == Upload.Role.LIBRARY
                      ? file
                      : new State.StoredFile("", file.role()));
    }
    if (options.goal() == PlanOptions.Goal.DEPLOY || options.goal().syncs()) {
      files =
          FileChanges.of(
              destination.bundle().resolved().uploads().stream()
                  .filter(upload -> upload.role() != Upload.Role.ASSET)
                  .toList(),
              survey.state,
              site.files(),
              role -> prunable(role, survey));
    }
    if (options.goal() == PlanOptions.Goal.DEPLOY) {
      stale =
          !survey.state.records().equals(site.recordsDigest())
              || !stored.intents().isEmpty()
              || (!hasPeer && !stored.peerRevision().isEmpty());
    }
    boolean deployed = stored.serial() > 0 || hasPeer || !ordered.isEmpty();
    List<String> folders =
        options.goal() == PlanOptions.Goal.DESTROY && deployed
            ? site.folders(Plan.ours(survey.state, destination.bundle()))
            : List.of();
    return new Plan(
        options,
        stored,
        survey.state,
        ordered,
        waits,
        Map.copyOf(survey.observed),
        files,
        stale,
        folders,
        notices);
  }

  /** The selected resources with all that they depend on; none if everything is planned. */
  private Set<Address> scope(Function<Address, List<Address>> affected) {
    Map<Address, List<Address>> dependencies = new HashMap<>();
    resources
        .values()
        .forEach(
            each ->
                dependencies
                    .computeIfAbsent(each.address().resource(), unused -> new ArrayList<>())
                    .addAll(each.dependsOn()));
    return Ordering.closure(
        options.selected(),
        address ->
            Stream.concat(
                    dependencies.getOrDefault(address, List.of()).stream(),
                    affected.apply(address).stream())
                .toList());
  }

  private void dropUndeployable(Predicate<Address> inScope) {
    List<Resource> undeployable =
        resources.values().stream()
            .filter(each -> destination.rules(each.platform(), each.address()).isEmpty())
            .toList();
    List<Diagnostic> errors =
        undeployable.stream()
            .filter(
                each ->
                    !each.address().isAttachment()
                        && inScope.test(each.address())
                        && options.goal().changesResources())
            .map(
                each ->
                    Diagnostic.error(
                            "plan.unsupported-kind",
                            "Sheaf cannot deploy "
                                + each.address().kind()
                                + " ("
                                + each.address()
                                + ")")
                        .atKey(each.declaration())
                        .because("This kind can only be validated.")
                        .fixBy("Move it to a bundle of its own, or leave it out with --select."))
            .toList();
    if (!errors.isEmpty()) {
      throw new SheafException(errors);
    }
    undeployable.forEach(each -> resources.remove(each.address()));
  }

  private void checkInheritance(Address heir, Address holder, Findings verdict) {
    Action fate = Optional.ofNullable(steps.get(holder)).map(Step::action).orElse(Action.SKIP);
    Match declaration = Objects.requireNonNull(resources.get(heir)).declaration();
    if (fate == Action.DELETE) {
      verdict.add(
          heir,
          Diagnostic.warning(
                  "plan.renamed-key",
                  heir + " has the name of " + holder + ", which is deleted first")
              .atKey(declaration)
              .fixBy(
                  "If only the key was renamed, keep the object with `lifecycle: {moved_from: "
                      + holder.key()
                      + "}`."));
    } else if (!fate.givesNewId()) {
      verdict.add(
          heir,
          Diagnostic.error("plan.name-taken", "the name of " + heir + " is taken by " + holder)
              .atKey(declaration)
              .fixBy("Choose another name."));
    }
  }

  /** Old files stay while something may use them: an unselected resource, or a run under way. */
  private boolean prunable(Upload.Role role, Survey survey) {
    if (!options.selected().isEmpty() || role != Upload.Role.LIBRARY) {
      return options.selected().isEmpty();
    }
    return options.goal() == PlanOptions.Goal.DEPLOY
        && !options.keepLibraries()
        && Activity.running(destination, survey.state).isEmpty();
  }
}
