package dev.sheaf.deployer.plan;

import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.deploy.CompiledBundle;
import dev.sheaf.model.deploy.Resource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that one deploy or destroy will do.
 *
 * @param stored the state that it was made from, which has serial 0 if there was none
 * @param surveyed that state, with what was moved, adopted or found since
 * @param steps in an order that they can run in
 * @param after the addresses whose steps must succeed before each one starts
 * @param observed the live objects; they may hold secrets, and are never shown
 * @param recordsStale whether the records that others read need writing, whatever the steps
 * @param removedFolders what a destroy deletes after the resources
 */
public record Plan(
    PlanOptions options,
    State stored,
    State surveyed,
    List<Step> steps,
    Map<Address, Set<Address>> after,
    Map<Address, Observed> observed,
    FileChanges files,
    boolean recordsStale,
    List<String> removedFolders,
    List<Diagnostic> notices) {
  /** The steps that do something. */
  public List<Step> activeSteps() {
    return steps.stream().filter(step -> step.action() != Action.SKIP).toList();
  }

  /** Whether a deploy would write nothing but its lock. */
  public boolean isEmpty() {
    return activeSteps().isEmpty() && files.isEmpty() && !recordsStale && removedFolders.isEmpty();
  }

  /** The addresses that a destroy leaves nothing of ours at. */
  public static Set<Address> ours(State state, CompiledBundle bundle) {
    return Stream.concat(
            state.entries().keySet().stream(), bundle.resources().stream().map(Resource::address))
        .collect(Collectors.toSet());
  }

  public List<Step> losses() {
    return steps.stream().filter(step -> !step.loss().isEmpty()).toList();
  }

  public long count(Action... actions) {
    return steps.stream().filter(step -> List.of(actions).contains(step.action())).count();
  }
}
