package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupsTest extends OverHttp {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      alert, 2.0/alerts?, alerts, display_name, id
      alert, 2.0/sql/alerts?, results, display_name, id
      cluster, 2.1/clusters/list?filter_by.cluster_sources=API&filter_by.cluster_sources=UI, clusters, cluster_name, cluster_id
      cluster_policy, 2.0/policies/clusters/list?, policies, name, policy_id
      dashboard, 2.0/lakeview/dashboards?, dashboards, display_name, dashboard_id
      dashboard, 2.0/preview/sql/dashboards?page=1, results, name, id
      instance_pool, 2.0/instance-pools/list?, instance_pools, instance_pool_name, instance_pool_id
      job, 2.2/jobs/list?name=MY+THING, jobs, settings.name, job_id
      metastore, 2.1/unity-catalog/metastores?, metastores, name, metastore_id
      notification_destination, 2.0/notification-destinations?, results, display_name, id
      pipeline, 2.0/pipelines?filter=name+LIKE+%27my+thing%27, statuses, name, pipeline_id
      query, 2.0/sql/queries?, results, display_name, id
      service_principal, 2.0/preview/scim/v2/ServicePrincipals?filter=displayName+eq+%22my+thing%22, Resources, displayName, applicationId
      warehouse, 2.0/sql/warehouses?, warehouses, name, id
      """)
  void aStandInIsListedWithAStableId(
      String type, String list, String array, String name, String id) {
    assertThat(listed(list, array + ".*")).isEmpty();
    sandbox.assumeExists(type, "my thing");
    List<String> ids = listed(list, array + ".*." + id);

    assertThat(ids).hasSize(1);
    assertThat(listed(list, array + ".*." + name)).containsExactly("my thing");
    assertThat(sandbox.collections()).allMatch(collection -> sandbox.objects(collection).isEmpty());
    sandbox.close();
    sandbox = DatabricksSandbox.inMemory("someone else");
    sandbox.assumeExists(type, "my thing");
    assertThat(listed(list, array + ".*." + id)).isEqualTo(ids);
  }

  @Test
  void aRealObjectTakesTheStandInsPlace() {
    List.of("a", "b", "c").forEach(name -> sandbox.assumeExists("job", name));
    sandbox.assumeExists("warehouse", "w");
    String job = createJob("{'name': 'b'}");
    String warehouse = ok("POST 2.0/sql/warehouses", "{'name': 'w'}").path("id").asText();

    assertThat(listed("2.2/jobs/list?limit=1", "jobs.*.settings.name"))
        .containsExactly("b", "a", "c");
    assertThat(listed("2.2/jobs/list?name=b", "jobs.*.job_id")).containsExactly(job);
    assertThat(listed("2.0/sql/warehouses?", "warehouses.*.id")).containsExactly(warehouse);
  }

  @Test
  void listsPagedByOffsetEnd() {
    sandbox.assumeExists("dashboard", "d");
    sandbox.assumeExists("service_principal", "s");

    assertThat(get("2.0/preview/sql/dashboards?page=2").path("results")).isEmpty();
    assertThat(get("2.0/preview/scim/v2/ServicePrincipals?startIndex=2").path("Resources"))
        .isEmpty();
    assertThatThrownBy(() -> sandbox.assumeExists("table", "t"))
        .hasMessageContaining("No lookup 'table'");
  }
}
