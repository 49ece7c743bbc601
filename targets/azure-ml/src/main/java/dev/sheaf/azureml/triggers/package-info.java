/** When schedules fire, for jobs and for instances. */
@NullMarked
package dev.sheaf.azureml.triggers;

import org.jspecify.annotations.NullMarked;
