/** The passes from one target's merged tree to the resolved and the built bundle. */
@NullMarked
package dev.sheaf.compiler.passes;

import org.jspecify.annotations.NullMarked;
