/** Compiles the files of a bundle. Start at {@link dev.sheaf.compiler.BundleCompiler}. */
@NullMarked
package dev.sheaf.compiler;

import org.jspecify.annotations.NullMarked;
