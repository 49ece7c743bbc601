/** Environments, compute resources, data sources and credentials. */
@NullMarked
package dev.sheaf.runai.assets;

import org.jspecify.annotations.NullMarked;
