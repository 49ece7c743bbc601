/** What the platforms that run containers have in common. */
@NullMarked
package dev.sheaf.model.container;

import org.jspecify.annotations.NullMarked;
