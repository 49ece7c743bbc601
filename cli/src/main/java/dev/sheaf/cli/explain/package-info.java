/** Finds a value by its path, and follows its origin back to the files. */
@NullMarked
package dev.sheaf.cli.explain;

import org.jspecify.annotations.NullMarked;
