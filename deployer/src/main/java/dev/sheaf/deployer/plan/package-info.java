/** Works out what a deploy has to do. Nothing here writes. */
@NullMarked
package dev.sheaf.deployer.plan;

import org.jspecify.annotations.NullMarked;
