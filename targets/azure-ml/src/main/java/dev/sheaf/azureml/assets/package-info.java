/** The assets of a workspace. */
@NullMarked
package dev.sheaf.azureml.assets;

import org.jspecify.annotations.NullMarked;
