/** Carries out a plan. */
@NullMarked
package dev.sheaf.deployer.apply;

import org.jspecify.annotations.NullMarked;
