package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PersistenceTest extends OverHttp {
  private static final String IMPORT = "POST 2.0/workspace-files/import-file/Shared/";

  @TempDir Path root;
  private Path folder;
  private Path journal;

  @BeforeEach
  void open() {
    folder = root.resolve("my sandbox");
    journal = folder.resolve("databricks.jsonl");
    sandbox.close();
    sandbox = DatabricksSandbox.persistent(folder, USER);
  }

  @Test
  void aRequestCutShortByAKillLeavesNoTrace() throws IOException {
    String kept = createJob("{'name': 'kept'}");
    createJob("{'name': 'cut'}");
    byte[] whole = Files.readAllBytes(journal);
    Files.write(journal, Arrays.copyOf(whole, whole.length - 1));

    open();
    String next = createJob("{}");
    open();
    assertThat(sandbox.objects("jobs")).containsOnlyKeys(kept, next);
    assertThat(listed("2.2/jobs/list?name=cut", "jobs.*")).isEmpty();
    assertThat(sandbox.server().requests()).isEmpty();
  }

  @Test
  void aWriteAppendsTheSameAmountHoweverMuchIsStored() throws IOException {
    long empty = Files.size(journal);
    createJob("{}");
    long first = Files.size(journal) - empty;
    IntStream.range(0, 300)
        .forEach(i -> sandbox.server().call("POST", "/api/2.2/jobs/create", null));
    long full = Files.size(journal);
    createJob("{}");

    assertThat(Files.size(journal) - full).isBetween(first, first + 10);
  }

  @Test
  void compactionBoundsTheFileAndReachesOtherSandboxes() throws IOException {
    try (DatabricksSandbox other = DatabricksSandbox.persistent(folder, USER)) {
      String job = createJob("{}");
      assertThat(other.objects("jobs")).hasSize(1);
      ok("POST 2.2/jobs/delete", "{'job_id': " + job + "}");
      byte[] content = new byte[300_000];
      for (int i = 0; i < 30; i++) {
        new Random(i).nextBytes(content);
        send(IMPORT + "state?overwrite=true", content);
      }

      assertThat(Files.size(journal)).isLessThan(3_000_000);
      assertThat(other.files().get("/Workspace/Shared/state")).isEqualTo(content);
      assertThat(other.objects("jobs")).isEmpty();
    }
  }

  /** The second process: says that it is ready, then creates jobs. */
  public static void main(String[] arguments) {
    try (DatabricksSandbox other = DatabricksSandbox.persistent(Path.of(arguments[0]), USER)) {
      System.out.println("ready");
      createLargeJobs(other);
    }
  }

  /** Large enough that the file is compacted on the way. */
  private static void createLargeJobs(DatabricksSandbox sandbox) {
    JsonNode job = Json.object("description", "x".repeat(10_000));
    IntStream.range(0, 150)
        .forEach(i -> sandbox.server().call("POST", "/api/2.2/jobs/create", job));
  }

  @Test
  void twoProcessesShareAFolder() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process other =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                folder.toString())
            .redirectError(root.resolve("errors").toFile())
            .start();
    try {
      assertThat(other.inputReader().readLine()).isEqualTo("ready");
      createLargeJobs(sandbox);
      assertThat(other.waitFor()).isZero();
    } finally {
      other.destroy();
    }
    assertThat(sandbox.objects("jobs")).hasSize(300);
  }

  @Test
  void pathsAndSecretsDoNotReachTheDisk() throws IOException {
    assertThat(send(IMPORT + "..%2F..%2F..%2Foutside", utf8("x")).status()).isEqualTo(400);
    assertThat(send(IMPORT + "a%5C..%0Ab", utf8("x")).status()).isEqualTo(200);
    ok(
        "POST 2.0/serving-endpoints",
        "{'name': 'e', 'config': {'served_entities': [{'external_model': {'name': 'gpt', 'openai_config': {'openai_api_key_plaintext': 'hunter2'}}}]}}");

    assertThat(Files.readString(journal)).contains("gpt").doesNotContain("hunter2");
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(Files::isRegularFile).map(file -> root.relativize(file)))
          .containsOnly(
              Path.of("my sandbox/databricks.jsonl"), Path.of("my sandbox/databricks.jsonl.lock"));
    }
  }

  @Test
  void aDamagedFileIsNamedAndLeftAlone() throws IOException {
    Files.writeString(journal, "oops\n", StandardOpenOption.APPEND);

    assertThatThrownBy(this::open)
        .hasMessageContainingAll("databricks.jsonl", "delete it to start afresh");
    assertThat(Files.readString(journal)).endsWith("oops\n");
  }
}
