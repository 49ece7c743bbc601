/** How calls to a platform are repeated and spread over threads. */
@NullMarked
package dev.sheaf.deployer.calls;

import org.jspecify.annotations.NullMarked;
