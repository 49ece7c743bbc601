/** Portable jobs and workstations on Run:ai. */
@NullMarked
package dev.sheaf.runai.portable;

import org.jspecify.annotations.NullMarked;
