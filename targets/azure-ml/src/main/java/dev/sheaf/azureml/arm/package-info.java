/** What the kinds know of Azure Resource Manager. Nothing here loads an SDK. */
@NullMarked
package dev.sheaf.azureml.arm;

import org.jspecify.annotations.NullMarked;
