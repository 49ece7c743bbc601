/**
 * Comparisons that deploy nothing: a bundle with an earlier one, and the state with the platform.
 */
@NullMarked
package dev.sheaf.cli.compare;

import org.jspecify.annotations.NullMarked;
