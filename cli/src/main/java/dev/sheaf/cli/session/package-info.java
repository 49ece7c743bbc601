/** What commands share: options, the compiled bundle, and connections. */
@NullMarked
package dev.sheaf.cli.session;

import org.jspecify.annotations.NullMarked;
