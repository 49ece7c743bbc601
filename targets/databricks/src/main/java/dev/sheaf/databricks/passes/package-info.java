/** The passes that Databricks adds to the compiler. */
@NullMarked
package dev.sheaf.databricks.passes;

import org.jspecify.annotations.NullMarked;
