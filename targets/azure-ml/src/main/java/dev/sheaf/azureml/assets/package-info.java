/** Environments and code, versioned by their content. */
@NullMarked
package dev.sheaf.azureml.assets;

import org.jspecify.annotations.NullMarked;
