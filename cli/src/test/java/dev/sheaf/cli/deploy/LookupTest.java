package dev.sheaf.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.support.WorkspaceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LookupTest extends WorkspaceTest {
  @Test
  void aLookupBecomesAnIdAndAFailedOneStopsTheDeploy() {
    String id =
        cloud.call("POST", "/api/2.2/jobs/create", "{'name': 'upstream'}").path("job_id").asText();
    jobs("a: {name: caller, tasks: [{task_key: t, run_job_task: {job_id: '${var.up}'}}]}")
        .edit("resources:", "variables: {up: {lookup: {job: upstreem}}}\nresources:")
        .sheaf("validate", "--strict")
        .ok();

    assertThat(
            cloud.writesOf(
                () ->
                    assertThat(checkout.sheaf("deploy").failed().err())
                        .contains("no job named upstreem", "databricks.yml:3:")))
        .isEmpty();
    checkout.edit("upstreem", "upstream").deploy();
    assertThat(cloud.job("caller").at("/settings/tasks/0/run_job_task/job_id").toString())
        .isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alert",
        "cluster",
        "cluster_policy",
        "dashboard",
        "instance_pool",
        "job",
        "metastore",
        "notification_destination",
        "pipeline",
        "query",
        "service_principal",
        "warehouse"
      })
  void everyTypeOfLookupIsAnswered(String type) {
    checkout.bundle(
        "bundle: {name: x}\nvariables: {id: {lookup: {" + type + ": 'Café \"A&B\"'}}}\n");

    assertThat(
            checkout
                .sheaf("validate", "--online", "--sandbox", "-o", "json")
                .ok()
                .json()
                .at("/variables/id/value")
                .asText())
        .matches("[0-9a-zA-Z-]{6,}");
  }

  @Test
  void aReferenceToAFieldThatNobodySetsIsEmpty() {
    jobs("a: {name: a}\nb: {name: 'b<${resources.jobs.a.description}>'}").deploy();

    assertThat(cloud.job("b<>")).isNotNull();
    checkout.converged();
  }
}
