/** From files to one tree: YAML, includes, the target and the values of variables. */
@NullMarked
package dev.sheaf.compiler.load;

import org.jspecify.annotations.NullMarked;
