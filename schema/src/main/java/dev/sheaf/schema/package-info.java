/** The JSON Schema of a bundle, and its violations as located diagnostics. */
@NullMarked
package dev.sheaf.schema;

import org.jspecify.annotations.NullMarked;
