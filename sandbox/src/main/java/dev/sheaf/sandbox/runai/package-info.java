/** An imitation of a Run:ai control plane. */
@NullMarked
package dev.sheaf.sandbox.runai;

import org.jspecify.annotations.NullMarked;
