/** Kubernetes, with Kubeflow and Argo. */
@NullMarked
package dev.sheaf.kubernetes;

import org.jspecify.annotations.NullMarked;
