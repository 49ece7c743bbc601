/** Deploying to a namespace. */
@NullMarked
package dev.sheaf.kubernetes.online;

import org.jspecify.annotations.NullMarked;
