/** What a deployment remembers between runs, and the lock around it. */
@NullMarked
package dev.sheaf.deployer.state;

import org.jspecify.annotations.NullMarked;
