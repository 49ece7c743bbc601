/** Command and pipeline jobs, their schedules and their runs. */
@NullMarked
package dev.sheaf.azureml.jobs;

import org.jspecify.annotations.NullMarked;
