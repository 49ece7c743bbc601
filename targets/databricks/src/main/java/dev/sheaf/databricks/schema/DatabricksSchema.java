package dev.sheaf.databricks.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Reads what the build generated from the SDK's classes and {@code src/main/schema}. */
public final class DatabricksSchema {
  private DatabricksSchema() {}

  /** A new tree, in the shape of {@link dev.sheaf.model.Platform#schemaPart}. */
  public static JsonNode part() {
    try (InputStream part = DatabricksSchema.class.getResourceAsStream("part.json")) {
      Objects.requireNonNull(part, "the Maven build has not generated the Databricks schema");
      return Json.parse(part.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
