/** Portable jobs and workstations on Kubernetes. */
@NullMarked
package dev.sheaf.kubernetes.portable;

import org.jspecify.annotations.NullMarked;
