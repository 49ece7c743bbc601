package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.TaskOutcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunsTest extends OverHttp {
  private static final String CHAIN =
      """
      {'parameters': [{'name': 'day', 'default': 'mon'}], 'tasks': [
        {'task_key': 'a', 'notebook_task': {}},
        {'task_key': 'b', 'depends_on': [{'task_key': 'a'}]},
        {'task_key': 'c', 'depends_on': [{'task_key': 'b'}]}]}""";

  private String run(String job, String more) {
    return ok("POST 2.2/jobs/run-now", "{'job_id': " + job + more + "}").path("run_id").asText();
  }

  private List<String> lifeCycle(String run, int reads) {
    return polled("2.2/jobs/runs/get?run_id=" + run, "state.life_cycle_state", reads);
  }

  private JsonNode ended(String run) {
    assertThat(lifeCycle(run, 2)).containsExactly("RUNNING", "TERMINATED");
    return sandbox.objects("runs").get(run);
  }

  @Test
  void aRunEndsOnTheSecondPoll() {
    JsonNode run = ended(run(createJob(CHAIN), ", 'job_parameters': {'day': 'tue'}"));

    assertThat(Json.text(run, "status.termination_details.code")).isEqualTo("SUCCESS");
    assertThat(run.path("job_parameters"))
        .isEqualTo(json("[{'name': 'day', 'default': 'mon', 'value': 'tue'}]"));
  }

  @Test
  void aFailureStopsWhatIsDownstreamAndShowsOnlyInTheTasksOutput() {
    sandbox.onRun(
        key -> key.equals("b") ? TaskOutcome.failure("KeyError", "line 3") : TaskOutcome.success());
    String id = run(createJob(CHAIN), "");
    JsonNode run = ended(id);

    assertThat(Json.text(run, "state.result_state")).isEqualTo("FAILED");
    assertThat(Json.texts(run, "tasks.*.state.result_state"))
        .containsExactly("SUCCESS", "FAILED", "UPSTREAM_FAILED");
    assertThat(run.toString()).doesNotContain("KeyError");
    JsonNode output = get("2.2/jobs/runs/get-output?run_id=" + run.at("/tasks/1/run_id"));
    assertThat(output.path("error").asText() + "/" + output.path("error_trace").asText())
        .isEqualTo("KeyError/line 3");
    refused("GET 2.2/jobs/runs/get-output?run_id=" + id, "", 400, "multiple tasks");
  }

  @Test
  void aHandledFailureIsASuccessWithFailures() {
    sandbox.onRun(key -> key.equals("a") ? TaskOutcome.failure("e", "t") : TaskOutcome.success());
    String job =
        createJob(
            "{'tasks': [{'task_key': 'a'}, {'task_key': 'b', 'run_if': 'ALL_DONE', 'depends_on': [{'task_key': 'a'}]}]}");

    assertThat(Json.text(ended(run(job, "")), "state.result_state"))
        .isEqualTo("SUCCESS_WITH_FAILURES");
  }

  @ParameterizedTest
  @CsvSource({
    "b, DISABLED SUCCESS DISABLED",
    "+b, SUCCESS SUCCESS DISABLED",
    "b+, DISABLED SUCCESS SUCCESS"
  })
  void onlyPicksTasks(String only, String results) {
    JsonNode run = ended(run(createJob(CHAIN), ", 'only': ['" + only + "']"));

    assertThat(Json.texts(run, "tasks.*.state.result_state")).containsExactly(results.split(" "));
  }

  @Test
  void anEndlessRunHoldsTheQueueUntilItIsCancelled() {
    String job = createJob(CHAIN);
    sandbox.onRun(key -> TaskOutcome.neverEnds());
    String first = run(job, "");
    sandbox.onRun(key -> TaskOutcome.success());
    String second = run(job, "");

    assertThat(lifeCycle(first, 4)).containsOnly("RUNNING");
    assertThat(lifeCycle(second, 2)).containsOnly("QUEUED");
    assertThat(lifeCycle(run(job, ", 'queue': {'enabled': false}"), 1)).containsExactly("SKIPPED");
    assertThat(listed("2.2/jobs/runs/list?active_only=true&job_id=" + job, "runs.*.run_id"))
        .containsExactly(second, first);
    refused("POST 2.2/jobs/runs/delete", "{'run_id': " + first + "}", 400, "active");
    ok("POST 2.2/jobs/runs/cancel", "{'run_id': " + first + "}");
    assertThat(lifeCycle(first, 2)).containsExactly("TERMINATING", "TERMINATED");
    assertThat(Json.text(sandbox.objects("runs").get(first), "state.result_state"))
        .isEqualTo("CANCELED");
    assertThat(Json.text(ended(second), "state.result_state")).isEqualTo("SUCCESS");
  }

  @Test
  void aTokenGivesTheFirstRunUntilThatIsDeleted() {
    String body = "{'idempotency_token': 't', 'tasks': [{'task_key': 'a'}]}";
    String id = ok("POST 2.2/jobs/runs/submit", body).path("run_id").asText();

    assertThat(ok("POST 2.2/jobs/runs/submit", body).path("run_id").asText()).isEqualTo(id);
    ended(id);
    ok("POST 2.2/jobs/runs/delete", "{'run_id': " + id + "}");
    refused("POST 2.2/jobs/runs/submit", body, 400, "deleted");
    refused("GET 2.2/jobs/runs/get?run_id=" + id, "", 400, "Run " + id + " does not exist");
  }

  @Test
  void submitRefusesWhatOnlyJobsHave() {
    refused("POST 2.2/jobs/runs/submit", "{'tags': {}, 'tasks': [{'task_key': 'a'}]}", 400, "tags");
    refused(
        "POST 2.2/jobs/runs/submit",
        "{'tasks': [{'task_key': 'a', 'job_cluster_key': 'c'}]}",
        400,
        "one-time run");
  }
}
