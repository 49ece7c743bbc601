/** Project templates. */
@NullMarked
package dev.sheaf.cli.templates;

import org.jspecify.annotations.NullMarked;
