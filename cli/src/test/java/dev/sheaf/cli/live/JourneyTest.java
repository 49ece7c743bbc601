package dev.sheaf.cli.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JourneyTest {
  @ParameterizedTest
  @ValueSource(strings = {"databricks", "azure_ml", "kubernetes", "runai"})
  void theLiveTestPassesInTheSandbox(String platform, @TempDir Path scratch)
      throws IOException, InterruptedException {
    Journey.make(
        scratch,
        platform,
        Map.of(
            "BUNDLE_VAR_subscription_id",
            "00000000-0000-0000-0000-000000000000",
            "BUNDLE_VAR_resource_group",
            "ml",
            "BUNDLE_VAR_workspace",
            "research",
            "BUNDLE_VAR_url",
            "https://runai.example.com",
            "BUNDLE_VAR_project",
            "vision"),
        "--sandbox");
  }
}
