/** Deploys and runs jobs. */
@NullMarked
package dev.sheaf.databricks.jobs;

import org.jspecify.annotations.NullMarked;
