/** Portable jobs and workstations on Azure ML. */
@NullMarked
package dev.sheaf.azureml.portable;

import org.jspecify.annotations.NullMarked;
