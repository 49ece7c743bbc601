package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import org.junit.jupiter.api.Test;

/** Dashboards, alerts, experiments and secret scopes. */
class DocumentsTest extends OverHttp {
  @Test
  void aDashboardIsAFileWithAnEtag() {
    String body =
        "{'display_name': 'd', 'parent_path': '/Workspace/Shared/x', 'serialized_dashboard': '{\\'pages\\': [{}]}'}";
    refused("POST 2.0/lakeview/dashboards", body, 404, "parent folder");
    ok("POST 2.0/workspace/mkdirs", "{'path': '/Shared/x'}");
    JsonNode created = ok("POST 2.0/lakeview/dashboards", body);
    String path = "2.0/lakeview/dashboards/" + created.path("dashboard_id").asText();
    String rename = "{'display_name': 'e', 'etag': " + created.path("etag") + "}";

    assertThat(created.path("parent_path").asText()).isEqualTo("/Shared/x");
    assertThat(created.path("serialized_dashboard").asText()).contains("pageType");
    ok("PATCH " + path, rename);
    refused("PATCH " + path, rename, 409, "etag");
    JsonNode folder = get("2.0/workspace/list?path=/Shared/x");
    assertThat(Json.texts(folder, "objects.*.path")).containsExactly("/Shared/x/e.lvdash.json");
    assertThat(Json.texts(folder, "objects.*.resource_id"))
        .containsExactly(created.path("dashboard_id").asText());

    refused("GET " + path + "/published", "", 404, "published");
    ok("POST " + path + "/published", "{'embed_credentials': false}");
    assertThat(get(path + "/published").path("display_name").asText()).isEqualTo("e");

    ok("POST 2.0/workspace/delete", "{'path': '/Shared/x', 'recursive': true}");
    assertThat(get(path).path("lifecycle_state").asText()).isEqualTo("TRASHED");
    assertThat(sandbox.objects("dashboards")).isEmpty();
  }

  @Test
  void aTrashedAlertReadsUntilItIsPurged() {
    String body =
        "{'display_name': 'a', 'warehouse_id': 'w', 'evaluation': {'x': 1, 'y': 1}, 'schedule': {}, 'query_text': 'q'}";
    String path = "2.0/alerts/" + ok("POST 2.0/alerts", body).path("id").asText();

    assertThat(
            ok("PATCH " + path + "?update_mask=evaluation.x", "{'evaluation': {'x': 2, 'y': 2}}")
                .path("evaluation"))
        .isEqualTo(json("{'x': 2, 'y': 1, 'state': 'UNKNOWN'}"));
    ok("DELETE " + path, "");
    assertThat(get(path).path("lifecycle_state").asText()).isEqualTo("DELETED");
    ok("DELETE " + path + "?purge=true", "");
    refused("GET " + path, "", 404, "does not exist");
  }

  @Test
  void anExperimentIsFoundByNameEvenInTheTrash() {
    String api = "2.0/mlflow/experiments/";
    String byName = api + "get-by-name?experiment_name=/Shared/e";
    String first =
        "?experiment_id="
            + ok("POST " + api + "create", "{'name': '/Workspace/Shared/e'}")
                .path("experiment_id")
                .asText();
    ok("POST " + api + "set-experiment-tag" + first, "{'key': 'k', 'value': 'v'}");
    assertThat(ok("POST " + api + "search", "{'filter': 'tags.k = v'}").path("experiments"))
        .hasSize(1);
    ok("POST " + api + "delete-experiment-tag" + first, "{'key': 'k'}");
    assertThat(ok("POST " + api + "search", "{'filter': 'tags.k = v'}").path("experiments"))
        .isEmpty();

    ok("POST " + api + "delete" + first, "");
    assertThat(Json.text(get(byName), "experiment.lifecycle_stage")).isEqualTo("deleted");
    String second =
        ok("POST " + api + "create", "{'name': '/Shared/e'}").path("experiment_id").asText();
    assertThat(Json.text(get(byName), "experiment.experiment_id")).isEqualTo(second);
    refused("POST " + api + "restore" + first, "", 400, "already exists");
    ok("POST " + api + "delete?experiment_id=" + second, "");
    ok("POST " + api + "restore" + first, "");
    assertThat(Json.text(get(api + "get" + first), "experiment.lifecycle_stage"))
        .isEqualTo("active");
  }

  @Test
  void aScopesCreatorManagesIt() {
    ok("POST 2.0/secrets/scopes/create", "{'scope': 's'}");
    ok("POST 2.0/secrets/acls/put", "{'scope': 's', 'principal': 'ml', 'permission': 'READ'}");
    assertThat(listed("2.0/secrets/acls/list?scope=s", "items.*.permission"))
        .containsExactly("MANAGE", "READ");

    ok("POST 2.0/secrets/acls/delete", "{'scope': 's', 'principal': 'ml'}");
    refused("POST 2.0/secrets/acls/delete", "{'scope': 's', 'principal': 'ml'}", 404, "no ACL");
    assertThat(get("2.0/secrets/scopes/list"))
        .isEqualTo(json("{'scopes': [{'name': 's', 'backend_type': 'DATABRICKS'}]}"));
  }
}
