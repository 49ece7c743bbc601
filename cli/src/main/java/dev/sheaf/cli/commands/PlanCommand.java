package dev.sheaf.cli.commands;

import dev.sheaf.cli.session.Online;
import dev.sheaf.cli.session.Session;
import dev.sheaf.deployer.apply.Progress;
import dev.sheaf.deployer.plan.Destination;
import dev.sheaf.deployer.plan.Plan;
import dev.sheaf.deployer.plan.SavedPlan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sheaf plan}. */
@Command(
    description = "Show what a deploy would change. Never writes.",
    footer = "%nExample: sheaf plan -t prod -o json > plan.json")
public final class PlanCommand extends BundleCommand {
  private static final int HAS_CHANGES = 2;

  @Mixin PlanFlags flags;

  @Option(
      names = "--detailed-exitcode",
      description = "Exit with 2 if there are changes, and 0 if there are none.")
  boolean detailedExitCode;

  @Override
  public int run(Session session) {
    boolean json = session.json();
    Online online = flags.prepare(session, "");
    Destination destination = online.destination();
    session.out().status("Reading what is deployed");
    Plan plan =
        new LockFlags()
            .deployer(session, online, destination, Progress.SILENT)
            .plan(flags.options(destination.bundle()));
    session.out().status("");
    plan.notices().forEach(session.out()::diagnostic);
    if (json) {
      session
          .out()
          .json(
              SavedPlan.withChecksum(PlanFlags.json(session, online, destination.bundle(), plan)));
    } else {
      session.out().result(flags.text(plan));
    }
    return detailedExitCode && !plan.isEmpty() ? HAS_CHANGES : 0;
  }
}
