/** The jobs of a workspace. */
@NullMarked
package dev.sheaf.azureml.jobs;

import org.jspecify.annotations.NullMarked;
