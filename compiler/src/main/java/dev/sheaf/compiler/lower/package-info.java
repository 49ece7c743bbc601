/** The last pass: from a resolved bundle to the payloads of its resources. */
@NullMarked
package dev.sheaf.compiler.lower;

import org.jspecify.annotations.NullMarked;
