/** The kinds of Databricks resource, each declared once as data. */
@NullMarked
package dev.sheaf.databricks.kinds;

import org.jspecify.annotations.NullMarked;
