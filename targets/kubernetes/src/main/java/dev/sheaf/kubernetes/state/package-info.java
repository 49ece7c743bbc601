/** The state and its lock, in ConfigMaps. */
@NullMarked
package dev.sheaf.kubernetes.state;

import org.jspecify.annotations.NullMarked;
