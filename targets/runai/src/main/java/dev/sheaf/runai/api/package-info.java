/** The calls to a control plane. */
@NullMarked
package dev.sheaf.runai.api;

import org.jspecify.annotations.NullMarked;
