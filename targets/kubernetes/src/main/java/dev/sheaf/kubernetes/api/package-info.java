/** The calls to an API server. */
@NullMarked
package dev.sheaf.kubernetes.api;

import org.jspecify.annotations.NullMarked;
