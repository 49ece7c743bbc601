/** Compute instances, clusters and attached clusters. */
@NullMarked
package dev.sheaf.azureml.computes;

import org.jspecify.annotations.NullMarked;
