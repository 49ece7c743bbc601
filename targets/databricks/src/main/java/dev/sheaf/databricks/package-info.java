/** The Databricks platform. */
@NullMarked
package dev.sheaf.databricks;

import org.jspecify.annotations.NullMarked;
