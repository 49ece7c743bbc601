package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnityCatalogTest extends OverHttp {
  private static final String UC = "2.1/unity-catalog/";

  @BeforeEach
  void createTree() {
    ok("POST " + UC + "catalogs", "{'name': 'c'}");
    ok(
        "POST " + UC + "schemas",
        "{'name': 'Sales', 'catalog_name': 'C', 'storage_root': 's3://b/'}");
    ok(
        "POST " + UC + "volumes",
        "{'name': 'v', 'catalog_name': 'c', 'schema_name': 'sales', 'volume_type': 'MANAGED'}");
    ok(
        "PATCH " + UC + "permissions/schema/c.sales",
        "{'changes': [{'principal': 'ml', 'add': ['USE_SCHEMA', 'select']}]}");
    send("PUT 2.0/fs/files/Volumes/c/sales/v/d/f", utf8("x"));
  }

  @Test
  void respellsNamesAndIgnoresWhatCannotChange() {
    JsonNode schema =
        ok("PATCH " + UC + "schemas/C.SALES", "{'comment': 'x', 'storage_root': 's3://other'}");

    assertThat(schema.path("full_name").asText()).isEqualTo("c.sales");
    assertThat(schema.path("storage_root").asText()).isEqualTo("s3://b");
    refused("PATCH " + UC + "schemas/c.sales", "{}", 400, "Nothing to update");
    refused("POST " + UC + "schemas", "{'name': '[dev] s', 'catalog_name': 'c'}", 400, "not valid");
    refused("GET " + UC + "schemas", "", 400, "catalog_name");
  }

  @Test
  void aRenameCarriesEverythingInside() {
    ok("PATCH " + UC + "catalogs/c", "{'new_name': 'd'}");

    assertThat(get(UC + "volumes/d.sales.v").path("catalog_name").asText()).isEqualTo("d");
    assertThat(sandbox.objects("grants")).containsOnlyKeys("schema/d.sales");
    assertThat(sandbox.files()).containsOnlyKeys("/Volumes/d/sales/v/d/f");
    refused("GET " + UC + "catalogs/c", "", 404, "CATALOG_DOES_NOT_EXIST");
  }

  @Test
  void onlyAForcedDeleteTakesWhatIsInside() {
    refused("DELETE " + UC + "catalogs/c", "", 400, "CATALOG_NOT_EMPTY");
    assertThat(sandbox.objects("catalogs")).containsOnlyKeys("c");

    ok("DELETE " + UC + "catalogs/c?force=true", "");
    assertThat(
            List.of(
                sandbox.objects("schemas"),
                sandbox.objects("volumes"),
                sandbox.objects("grants"),
                sandbox.files()))
        .allMatch(Map::isEmpty);
  }

  @Test
  void removingAllPrivilegesSetsAnExactList() {
    String grants = UC + "permissions/schema/c.sales";
    assertThat(listed(grants + "?", "privilege_assignments.*.privileges.*"))
        .containsExactly("SELECT", "USE_SCHEMA");

    ok(
        "PATCH " + grants,
        "{'changes': [{'principal': 'ml', 'add': ['MODIFY'], 'remove': ['ALL_PRIVILEGES']}]}");
    assertThat(listed(grants + "?", "privilege_assignments.*.privileges.*"))
        .containsExactly("MODIFY");
    refused(
        "PATCH " + grants,
        "{'changes': [{'principal': 'ml', 'add': ['ALL_PRIVILEGES'], 'remove': ['ALL_PRIVILEGES']}]}",
        400,
        "Duplicate");
    refused("GET " + UC + "permissions/schema/c.other", "", 404, "does not exist");
  }
}
