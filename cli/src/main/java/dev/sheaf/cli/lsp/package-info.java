/** The language server. It runs no command of a bundle, and uses no network. */
@NullMarked
package dev.sheaf.cli.lsp;

import org.jspecify.annotations.NullMarked;
