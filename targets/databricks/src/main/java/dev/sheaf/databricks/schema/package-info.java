/** The Databricks part of the bundle schema. */
@NullMarked
package dev.sheaf.databricks.schema;

import org.jspecify.annotations.NullMarked;
