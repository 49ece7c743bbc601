/** The computes of a workspace. */
@NullMarked
package dev.sheaf.azureml.computes;

import org.jspecify.annotations.NullMarked;
