/** The kinds: their checks and manifests. */
@NullMarked
package dev.sheaf.kubernetes.kinds;

import org.jspecify.annotations.NullMarked;
