/** One class for each command. */
@NullMarked
package dev.sheaf.cli.commands;

import org.jspecify.annotations.NullMarked;
