package dev.sheaf.databricks.online;

import dev.sheaf.databricks.jobs.JobClient;
import dev.sheaf.databricks.jobs.JobRules;
import dev.sheaf.databricks.jobs.JobRunner;
import dev.sheaf.model.Address;
import dev.sheaf.model.deploy.Live;
import java.util.Map;
import java.util.Optional;

/** The kinds that can be deployed. */
final class Deployables {
  private static final Map<String, Deployable> BY_KIND =
      Map.of(
          "jobs",
          Deployable.of(JobRules.RULES, Deployable::apiFields, JobClient::new)
              .shownAt(id -> "/jobs/" + id)
              .runBy(JobRunner::new)
              .withPermissions("jobs", Live::id));

  private Deployables() {}

  static Optional<Deployable> at(Address address) {
    return Optional.ofNullable(BY_KIND.get(address.kind()))
        .map(kind -> address.isAttachment() ? kind.attachments().get(address.part()) : kind);
  }
}
