package dev.sheaf.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Uses the caller's own accounts. Only {@code -Plive} runs it; see docs/development.md. */
class LiveAccounts {
  static List<String> platforms() {
    assertThat(System.getenv("CI")).as("the live test never runs in CI").isNullOrEmpty();
    String named = System.getProperty("sheaf.live", "");
    assertThat(named)
        .as("name the platforms, as in -Dsheaf.live=databricks,kubernetes")
        .isNotEmpty();
    return List.of(named.split(","));
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void deploysConvergesAndDestroys(String platform, @TempDir Path scratch)
      throws IOException, InterruptedException {
    Journey.make(scratch, platform, System.getenv());
  }
}
