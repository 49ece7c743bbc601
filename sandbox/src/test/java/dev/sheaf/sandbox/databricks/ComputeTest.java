package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import org.junit.jupiter.api.Test;

class ComputeTest extends OverHttp {
  @Test
  void aClusterRespellsItsSettingsAndRefusesEditsWhileBusy() {
    String id =
        ok(
                "POST 2.1/clusters/create",
                "{'spark_version': 'v', 'data_security_mode': 'DATA_SECURITY_MODE_DEDICATED', 'apply_policy_default_values': true}")
            .path("cluster_id")
            .asText();
    String read = "2.1/clusters/get?cluster_id=" + id;
    String target = "{'cluster_id': '" + id + "', 'spark_version': 'w', 'num_workers': 3}";

    assertThat(polled(read, "state", 2)).containsExactly("PENDING", "RUNNING");
    JsonNode cluster = get(read);
    assertThat(cluster.path("data_security_mode").asText()).isEqualTo("SINGLE_USER");
    assertThat(cluster.has("apply_policy_default_values")).isFalse();
    assertThat(cluster.at("/spec/apply_policy_default_values").asBoolean()).isTrue();

    ok("POST 2.1/clusters/resize", target);
    refused("POST 2.1/clusters/edit", target, 400, "INVALID_STATE");
    refused("POST 2.1/clusters/edit", target, 400, "INVALID_STATE");
    assertThat(Json.text(get(read), "spec.num_workers")).isEqualTo("3");
    ok("POST 2.1/clusters/delete", target);
    assertThat(polled(read, "state", 2)).containsExactly("TERMINATING", "TERMINATED");
    refused("POST 2.1/clusters/resize", target, 400, "unexpected state TERMINATED");
    ok("POST 2.1/clusters/edit", target);
    assertThat(polled(read, "state", 1)).containsExactly("TERMINATED");
    assertThat(listed("2.1/clusters/list?filter_by.cluster_states=RUNNING", "clusters.*"))
        .isEmpty();
    ok("POST 2.1/clusters/start", target);
    assertThat(polled(read, "state", 2)).containsExactly("PENDING", "RUNNING");
    refused("GET 2.1/clusters/get?cluster_id=x", "", 400, "Cluster x does not exist");
  }

  @Test
  void aPoolIgnoresWhatItsEditCannotCarry() {
    String pool =
        "{'instance_pool_name': 'p', 'node_type_id': 'n', 'preloaded_spark_versions': ['%s']}";
    String id =
        ok("POST 2.0/instance-pools/create", pool.formatted("old"))
            .path("instance_pool_id")
            .asText();
    ok("POST 2.0/instance-pools/edit?instance_pool_id=" + id, pool.formatted("new"));

    assertThat(Json.texts(sandbox.objects("instance_pools").get(id), "preloaded_spark_versions.*"))
        .containsExactly("old");
  }

  @Test
  void anEditRestartsAWarehouse() {
    String path =
        "2.0/sql/warehouses/" + ok("POST 2.0/sql/warehouses", "{'name': 'w'}").path("id").asText();
    ok("POST " + path + "/stop", "");
    assertThat(polled(path, "state", 2)).containsExactly("STOPPING", "STOPPED");
    ok("POST " + path + "/edit", "{'name': 'w'}");
    assertThat(polled(path, "state", 2)).containsExactly("STARTING", "RUNNING");
  }

  @Test
  void anEndpointsConfigIsPendingFirst() {
    String config = "{'served_entities': [{'entity_name': 'c.s.m', 'entity_version': '2'}]}";
    JsonNode created = ok("POST 2.0/serving-endpoints", "{'name': 'e', 'config': " + config + "}");

    assertThat(created.has("config")).isFalse();
    refused("PUT 2.0/serving-endpoints/e/config", config, 409, "RESOURCE_CONFLICT");
    JsonNode ready = get("2.0/serving-endpoints/e");
    assertThat(ready.has("pending_config")).isFalse();
    assertThat(Json.text(ready, "state.config_update")).isEqualTo("NOT_UPDATING");
    assertThat(Json.texts(ready, "config.traffic_config.routes.*.served_entity_name"))
        .containsExactly("m-2");
  }

  @Test
  void anAppDeploysOnlyWhileActiveAndHoldsItsNameWhileDeleting() {
    String code = "{'source_code_path': '/Workspace/Shared'}";
    ok("POST 2.0/apps?no_compute=true", "{'name': 'a'}");
    refused("POST 2.0/apps/a/deployments", code, 400, "STOPPED");
    ok("POST 2.0/apps/a/start", "");
    assertThat(polled("2.0/apps/a", "compute_status.state", 2))
        .containsExactly("STARTING", "ACTIVE");
    String deployment = ok("POST 2.0/apps/a/deployments", code).path("deployment_id").asText();
    assertThat(polled("2.0/apps/a/deployments/" + deployment, "status.state", 2))
        .containsExactly("IN_PROGRESS", "SUCCEEDED");
    ok(
        "POST 2.0/apps/a/update",
        "{'update_mask': 'description', 'app': {'description': 'd', 'compute_size': 'LARGE'}}");
    assertThat(polled("2.0/apps/a/update", "status.state", 2))
        .containsExactly("IN_PROGRESS", "SUCCEEDED");
    assertThat(get("2.0/apps/a").path("compute_size").asText()).isEqualTo("MEDIUM");
    assertThat(Json.text(get("2.0/apps/a"), "active_deployment.deployment_id"))
        .isEqualTo(deployment);

    ok("DELETE 2.0/apps/a", "");
    assertThat(polled("2.0/apps/a", "compute_status.state", 1)).containsExactly("DELETING");
    refused("POST 2.0/apps", "{'name': 'a'}", 409, "already exists");
    assertThat(ok("POST 2.0/apps", "{'name': 'a'}").has("active_deployment")).isFalse();
  }

  @Test
  void aDatabaseShowsEffectiveValuesAndGuardsItsChildren() {
    String path = "2.0/database/instances";
    JsonNode created =
        ok("POST " + path, "{'name': 'a', 'node_count': 2, 'retention_window_in_days': 9}");
    ok("POST " + path, "{'name': 'b', 'parent_instance_ref': {'name': 'a'}}");
    JsonNode updated = ok("PATCH " + path + "/a?update_mask=node_count", "{}");

    assertThat(created.has("node_count")).isFalse();
    assertThat(created.path("effective_node_count").asInt()).isEqualTo(2);
    assertThat(updated.path("effective_node_count").asInt()).isEqualTo(1);
    assertThat(updated.path("effective_retention_window_in_days").asInt()).isEqualTo(9);
    refused("PATCH " + path + "/a", "{}", 400, "update_mask");
    refused("PATCH 2.0/database/catalogs/c", "{}", 501, "NOT_IMPLEMENTED");
    refused("DELETE " + path + "/a?purge=true", "", 400, "child");
    ok("DELETE " + path + "/a?force=true", "");
    assertThat(sandbox.objects("database_instances")).isEmpty();
  }
}
