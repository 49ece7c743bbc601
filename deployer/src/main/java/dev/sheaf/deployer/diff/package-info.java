/** Compares payloads, by the rules of their kind. */
@NullMarked
package dev.sheaf.deployer.diff;

import org.jspecify.annotations.NullMarked;
