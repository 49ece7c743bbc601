/** Azure Machine Learning, through Azure Resource Manager. */
@NullMarked
package dev.sheaf.azureml;

import org.jspecify.annotations.NullMarked;
