package dev.sheaf.databricks.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.model.kind.DataTable;

/** Reads what the build generated from the SDK's classes and {@code src/main/schema}. */
public final class DatabricksSchema {
  private DatabricksSchema() {}

  /** A new tree, in the shape of {@link dev.sheaf.model.Platform#schemaPart}. */
  public static JsonNode part() {
    return DataTable.json(DatabricksSchema.class, "part.json");
  }
}
