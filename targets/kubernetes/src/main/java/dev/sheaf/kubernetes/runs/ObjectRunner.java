package dev.sheaf.kubernetes.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.kubernetes.api.Cluster;
import dev.sheaf.kubernetes.api.Type;
import dev.sheaf.model.container.RunVariables;
import dev.sheaf.model.deploy.Live;
import dev.sheaf.model.deploy.News;
import dev.sheaf.model.deploy.Resource;
import dev.sheaf.model.deploy.Run;
import dev.sheaf.model.deploy.Runner;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Starts a Job from a CronJob, or a Workflow from its template. The name is chosen first, so a
 * request that arrives twice makes one.
 */
public record ObjectRunner(Cluster cluster) implements Runner {
  @Override
  public Set<String> flags() {
    return Set.of("params");
  }

  @Override
  public Run start(
      Resource resource, Live deployed, Supplier<ObjectNode> payload, Options options) {
    JsonNode source = deployed.outputs();
    boolean job = Type.of(source) == Type.CRON_JOB;
    Type type = job ? Type.JOB : Type.WORKFLOW;
    ObjectNode run = type.named(deployed.id() + "-" + UUID.randomUUID().toString().substring(0, 8));
    // A copy of the spec, since a reference to a template could not change its variables.
    run.set("spec", source.at(job ? "/spec/jobTemplate/spec" : "/spec").deepCopy());
    RunVariables.apply(options.parameters(), run.findValues("env"));
    ObjectNode metadata = run.withObjectProperty("metadata");
    // A Job that its CronJob owns is pruned with that one's history, and counts for its
    // concurrency.
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", source.path("apiVersion").asText())
        .put("kind", source.path("kind").asText())
        .put("name", deployed.id())
        .put("uid", source.at("/metadata/uid").asText())
        .put("controller", job);
    if (job) {
      metadata.putObject("annotations").put("cronjob.kubernetes.io/instantiate", "manual");
      if (source.at("/spec/concurrencyPolicy").asText().equals("Forbid")) {
        queue(source, options);
      }
    }
    cluster.post(run);
    return new ObjectRun(cluster, type, Cluster.nameOf(run), options.progress());
  }

  /** The policy binds only the schedule, so a run by hand waits its turn here. */
  private void queue(JsonNode cronJob, Options options) {
    News news = new News(options.progress());
    cluster
        .retrier()
        .await(
            "the run that is under way",
            ObjectRun.UNLIMITED,
            () -> {
              Optional<ObjectNode> active =
                  cluster.list(Type.JOB, "").stream()
                      .filter(
                          job ->
                              job.at("/metadata/ownerReferences/0/uid")
                                      .equals(cronJob.at("/metadata/uid"))
                                  && job.at("/status/active").asInt() > 0)
                      .findFirst();
              active.ifPresent(
                  job -> news.tell("Queued", Cluster.nameOf(job) + " is still running"));
              return active.isEmpty() ? Optional.of(true) : Optional.empty();
            });
  }
}
