/** Signing in, with fabric8. */
@NullMarked
package dev.sheaf.kubernetes.client;

import org.jspecify.annotations.NullMarked;
