/** How each kind but jobs is deployed: a declaration, and a client where its API is unusual. */
@NullMarked
package dev.sheaf.databricks.resources;

import org.jspecify.annotations.NullMarked;
