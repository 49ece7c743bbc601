/** The process's surroundings, and the one way by which anything is printed. */
@NullMarked
package dev.sheaf.cli.console;

import org.jspecify.annotations.NullMarked;
