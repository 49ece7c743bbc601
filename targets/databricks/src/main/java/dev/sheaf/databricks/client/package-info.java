/** Signs in to a workspace and sends it requests. Only signing in uses the Databricks SDK. */
@NullMarked
package dev.sheaf.databricks.client;

import org.jspecify.annotations.NullMarked;
