/** What every platform's client needs of HTTP. */
@NullMarked
package dev.sheaf.model.http;

import org.jspecify.annotations.NullMarked;
