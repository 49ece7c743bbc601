package dev.sheaf.cli.compare;

import dev.sheaf.deployer.plan.Action;
import dev.sheaf.deployer.plan.Step;
import dev.sheaf.model.Address;
import dev.sheaf.model.Platform;
import dev.sheaf.model.deploy.CompiledBundle;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The steps from one compiled bundle to another, as a deploy would take them if the first was
 * deployed and has not drifted.
 *
 * @param before empty if the bundle or its target is new
 * @param steps in order of address, with those that do nothing
 * @param refused what would be destroyed although it is protected
 */
public record BundleDiff(
    Optional<CompiledBundle> before, CompiledBundle after, List<Step> steps, Set<Address> refused) {
  public static BundleDiff of(
      Optional<CompiledBundle> before, CompiledBundle after, List<Platform> platforms) {
    return new Pairing(before, after, platforms).diff();
  }

  public List<Step> activeSteps() {
    return steps.stream().filter(step -> step.action() != Action.SKIP).toList();
  }

  /** Whether the two sides are different deployments, each with a state of its own. */
  public boolean movesRoot() {
    return before.filter(old -> !old.root().equals(after.root())).isPresent();
  }

  public boolean hasChanges() {
    return !activeSteps().isEmpty() || movesRoot();
  }
}
