/** Starting, stopping and following what is deployed. */
@NullMarked
package dev.sheaf.kubernetes.runs;

import org.jspecify.annotations.NullMarked;
