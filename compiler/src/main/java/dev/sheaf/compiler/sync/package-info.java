/** Git details, and the choice of files to upload. */
@NullMarked
package dev.sheaf.compiler.sync;

import org.jspecify.annotations.NullMarked;
