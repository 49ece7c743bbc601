/** What a platform gives the compiler, and what the compiler gives back. */
@NullMarked
package dev.sheaf.model.compile;

import org.jspecify.annotations.NullMarked;
