/** The located value tree and the diagnostics that point into it. */
@NullMarked
package dev.sheaf.model;

import org.jspecify.annotations.NullMarked;
