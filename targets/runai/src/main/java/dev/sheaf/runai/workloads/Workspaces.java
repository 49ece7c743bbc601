package dev.sheaf.runai.workloads;

import dev.sheaf.model.deploy.DeployRules;
import dev.sheaf.model.deploy.Power;
import dev.sheaf.model.deploy.Trait;
import dev.sheaf.runai.api.ControlPlane;
import java.util.Map;
import java.util.Optional;

/** Interactive workloads. The API has no call to change one. */
public final class Workspaces extends WorkloadKind {
  public static final String KIND = "runai_workspaces";
  private static final DeployRules RULES =
      commonRules()
          .fields(Trait.REPLACES, "spec")
          .deleteLoses("its running sessions, and all files outside lasting volumes")
          .build();

  public Workspaces() {
    super(KIND);
  }

  @Override
  public DeployRules rules() {
    return RULES;
  }

  @Override
  public Optional<Power> power(ControlPlane api) {
    return Optional.of(new WorkloadPower(new Phases(api), live -> Map.of(live.id(), "workspaces")));
  }
}
