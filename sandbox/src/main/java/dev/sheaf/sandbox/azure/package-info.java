/** An imitation of Azure Machine Learning behind Resource Manager, and of its blob storage. */
@NullMarked
package dev.sheaf.sandbox.azure;

import org.jspecify.annotations.NullMarked;
