/** Makes a platform match a compiled bundle. It names no platform. */
@NullMarked
package dev.sheaf.deployer;

import org.jspecify.annotations.NullMarked;
