/** Plans, deploys and runs as people read them. */
@NullMarked
package dev.sheaf.cli.render;

import org.jspecify.annotations.NullMarked;
