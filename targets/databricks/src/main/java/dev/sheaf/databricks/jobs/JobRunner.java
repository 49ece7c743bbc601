package dev.sheaf.databricks.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.databricks.client.Api;
import dev.sheaf.databricks.client.Call;
import dev.sheaf.databricks.site.RemoteFiles;
import dev.sheaf.model.Json;
import dev.sheaf.model.deploy.CompiledBundle;
import dev.sheaf.model.deploy.Live;
import dev.sheaf.model.deploy.Resource;
import dev.sheaf.model.deploy.Run;
import dev.sheaf.model.deploy.Runner;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** Starts runs of jobs. */
public record JobRunner(Api api) implements Runner {
  @Override
  public Set<String> flags() {
    return RunParameters.FLAGS;
  }

  @Override
  public Run start(
      Resource resource, Live deployed, Supplier<ObjectNode> payload, Options options) {
    ObjectNode body =
        JobClient.naming("job_id", deployed.id())
            .setAll(RunParameters.of(deployed.fields(), options));
    if (options.has("only")) {
      body.set("only", Json.array(TaskSelection.of(deployed.fields(), options.list("only"))));
    }
    if (options.has("restart")) {
      List<JobRun> active =
          new JobClient(api)
              .activeRuns(deployed.id()).stream()
                  .map(id -> new JobRun(api, id, options.progress()))
                  .toList();
      active.forEach(JobRun::cancel);
      active.forEach(JobRun::awaitEnd);
    }
    return launch("run-now", body, options);
  }

  @Override
  public Run submit(CompiledBundle bundle, Resource resource, ObjectNode payload, Options options) {
    ObjectNode body = OneOffBody.of(bundle, resource, payload, options);
    RunFolder folder = new RunFolder(new RemoteFiles(api), bundle, options.progress());
    return folder.launch(body, moved -> launch("runs/submit", moved, options));
  }

  /** The token makes it safe to send the request again. */
  private JobRun launch(String route, ObjectNode body, Options options) {
    JsonNode answer =
        api.send(
            Call.post(
                JobClient.BASE + route,
                body.put("idempotency_token", UUID.randomUUID().toString())));
    return new JobRun(api, answer.path("run_id").asText(), options.progress());
  }
}
