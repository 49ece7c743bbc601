/** Workspaces, trainings and inferences. */
@NullMarked
package dev.sheaf.runai.workloads;

import org.jspecify.annotations.NullMarked;
