/** A signed-in workspace, and what it is asked before a write. */
@NullMarked
package dev.sheaf.azureml.online;

import org.jspecify.annotations.NullMarked;
