/** Turns the Databricks SDK's model classes and an overlay into a part of the bundle schema. */
@NullMarked
package dev.sheaf.schemagen;

import org.jspecify.annotations.NullMarked;
