package dev.sheaf.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.support.Cloud;
import dev.sheaf.cli.support.WorkspaceTest;
import org.junit.jupiter.api.Test;

class DestroyTest extends WorkspaceTest {
  @Test
  void destroyAsksFirstAndThenLeavesNothing() {
    jobs("a: {name: a}").deploy();

    assertThat(
            cloud.writesOf(
                () ->
                    assertThat(checkout.sheaf("destroy").failed().err())
                        .contains("--auto-approve")))
        .isEmpty();
    assertThat(cloud.writesOf(() -> checkout.answering("n\n").sheaf("destroy").failed())).isEmpty();
    checkout.answering("y\n").sheaf("destroy").ok();

    assertThat(cloud.objects("jobs")).isEmpty();
    assertThat(cloud.sandbox().files()).isEmpty();
    assertThat(
            cloud.writesOf(
                () ->
                    assertThat(checkout.sheaf("destroy").ok().out())
                        .startsWith("Nothing to destroy")))
        .isEmpty();
  }

  @Test
  void destroyNeverDeletesAHomeFolderThatServesAsTheRoot() {
    cloud.putFile("/Workspace/Users/" + Cloud.USER + "/diary.txt", "mine");
    jobs("a: {name: a}")
        .edit(
            "resources:", "workspace: {root_path: /Workspace/Users/" + Cloud.USER + "}\nresources:")
        .deploy();

    checkout.sheaf("destroy", "--auto-approve").ok();

    assertThat(cloud.sandbox().files())
        .containsOnlyKeys("/Workspace/Users/" + Cloud.USER + "/diary.txt");
  }

  @Test
  void destroyLeavesAnotherBundlesRootInsideItsOwn() {
    cloud.putFile(ROOT + "/other/state/resources.json", "{}");
    jobs("a: {name: a}").deploy();

    checkout.sheaf("destroy", "--auto-approve").ok();

    assertThat(cloud.sandbox().files()).containsOnlyKeys(ROOT + "/other/state/resources.json");
  }
}
