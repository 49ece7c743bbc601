/** Writes bundle files. */
@NullMarked
package dev.sheaf.compiler.write;

import org.jspecify.annotations.NullMarked;
