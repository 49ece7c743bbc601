/** An imitation of the Databricks REST API. */
@NullMarked
package dev.sheaf.sandbox.databricks;

import org.jspecify.annotations.NullMarked;
