/** NVIDIA Run:ai. */
@NullMarked
package dev.sheaf.runai;

import org.jspecify.annotations.NullMarked;
