package dev.sheaf.cli.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.databricks.online.DatabricksService;
import dev.sheaf.databricks.schema.DatabricksSchema;
import dev.sheaf.model.Address;
import dev.sheaf.model.deploy.Service;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes each deployable kind through its whole life. */
class EveryKindTest extends KindTest {
  static List<KindCase> cases() {
    return KindCases.all();
  }

  @Test
  void everyDeployableKindHasACase() {
    Service service = new DatabricksService();
    List<String> deployable =
        DatabricksSchema.part()
            .path("kinds")
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(kind -> service.rules(new Address(kind, "it")).isPresent())
            .toList();
    assertThat(cases()).extracting(KindCase::kind).containsExactlyInAnyOrderElementsOf(deployable);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void livesItsWholeLife(KindCase kind) {
    kind.writeTo(checkout);
    create(kind);
    drift(kind);
    recover(kind);
    kind.update.ifPresent(edit -> changeInPlace(kind, edit, true));
    kind.removal.ifPresent(edit -> changeInPlace(kind, edit, false));
    kind.replace.ifPresent(edit -> replace(kind, edit));
    destroy(kind);
  }

  private void create(KindCase kind) {
    settle();
    String id = cloud.onlyId(kind.kind());
    assertThat(only(kind.kind()).toString().matches(".*sheaf_(pool_)?owner.*"))
        .isEqualTo(kind.marked());
    assertThat(cloud.writesOf(checkout::deploy))
        .allMatch(write -> write.contains("deploy.lock") || write.contains("mkdirs"));

    JsonNode summary =
        checkout.sheaf("summary", "-o", "json").ok().json().at("/resources/" + kind.kind() + "/it");
    assertThat(summary.path("id").asText()).isEqualTo(id);
    assertThat(summary.path("url").asText())
        .isEqualTo(
            kind.page.isEmpty()
                ? ""
                : cloud.sandbox().server().url() + kind.page.replace("{id}", id));
    if (!kind.access.isEmpty()) {
      assertThat(cloud.file("resources.json"))
          .contains("\"__id__\":\"" + kind.access.replace("{id}", id));
      assertThat(workspace(kind)).contains("readers");
    }
  }

  private void drift(KindCase kind) {
    kind.drift.applyTo(cloud, cloud.onlyId(kind.kind()));
    assertThat(workspace(kind)).contains(kind.drift.witness());
    assertThat(checkout.sheaf("plan", "--detailed-exitcode").expect(2).out())
        .contains(kind.address(), kind.drift.shownAs());
    settle();
    assertThat(workspace(kind)).doesNotContain(kind.drift.witness());
  }

  private void recover(KindCase kind) {
    String id = cloud.onlyId(kind.kind());
    cloud.loseState();
    if (!kind.marked()) {
      assertThat(checkout.sheaf("deploy").failed().err())
          .contains("sheaf deployment bind " + kind.address() + " " + id);
      checkout.sheaf("deployment", "bind", "it", id, "--auto-approve").ok();
    }
    assertThat(deletes(() -> settle())).isZero();
    assertThat(cloud.onlyId(kind.kind())).isEqualTo(id);
  }

  private void changeInPlace(KindCase kind, KindCase.Edit edit, boolean gains) {
    assertThat(workspace(kind).contains(edit.witness())).isEqualTo(!gains);
    checkout.edit(edit.old(), edit.replacement());
    assertThat(deletes(() -> settle())).isZero();
    assertThat(workspace(kind).contains(edit.witness())).as(workspace(kind)).isEqualTo(gains);
  }

  private void replace(KindCase kind, KindCase.Edit edit) {
    checkout.edit(edit.old(), edit.replacement());
    assertThat(checkout.sheaf("plan").ok().out()).containsPattern("recreate +" + kind.address());
    if (kind.losesData()) {
      assertThat(
              cloud.writesOf(
                  () ->
                      assertThat(checkout.sheaf("deploy").failed().all())
                          .contains(kind.loss, "--auto-approve")))
          .isEmpty();
      settle("--auto-approve");
    } else {
      settle();
    }
    assertThat(only(kind.kind()).toString()).contains(edit.witness());
    assertThat(kind.access.isEmpty() || workspace(kind).contains("readers")).isTrue();
  }

  private void destroy(KindCase kind) {
    assertThat(checkout.sheaf("destroy", "--auto-approve").ok().all()).contains(kind.loss);
    assertThat(cloud.objects(kind.kind())).isEmpty();
    assertThat(cloud.sandbox().files()).isEmpty();
  }

  /** Counts the requests in {@code work} that delete an object. */
  private long deletes(Runnable work) {
    return resourceWrites(work).stream()
        .filter(
            request ->
                (request.method().equals("DELETE") && !request.path().endsWith("delete-tag"))
                    || request.path().matches(".*(?<!acls)/(permanent-)?delete"))
        .count();
  }

  /** The objects of the kind and who may use them, as text. */
  private String workspace(KindCase kind) {
    String acls =
        kind.kind().equals("secret_scopes")
            ? cloud
                .call("GET", "/api/2.0/secrets/acls/list?scope=" + cloud.onlyId(kind.kind()), null)
                .toString()
            : "";
    return kind.kind()
        + "="
        + cloud.objects(kind.kind())
        + cloud.objects("permissions")
        + cloud.objects("grants")
        + acls;
  }
}
