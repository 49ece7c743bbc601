package dev.sheaf.cli.compare;

import dev.sheaf.deployer.diff.Seals;
import dev.sheaf.deployer.plan.Payload;
import dev.sheaf.model.deploy.DeployRules;
import java.util.List;
import java.util.Set;

/** Prepares to hide the secrets of one object. */
final class Sealing {
  private Sealing() {}

  /** What is secret in any of the payloads is secret in all, by its value and by its place. */
  static Seals of(DeployRules rules, String salt, Set<String> secrets, List<Payload> payloads) {
    Seals seals = new Seals(rules, salt, secrets);
    payloads.forEach(payload -> payload.secrets().forEach(seals::learn));
    payloads.forEach(payload -> seals.learn(seals.seal(payload.json())));
    return seals;
  }
}
