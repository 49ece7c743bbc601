/** An imitation of a Kubernetes API server, with Kubeflow, Argo and their controllers. */
@NullMarked
package dev.sheaf.sandbox.kubernetes;

import org.jspecify.annotations.NullMarked;
