/** Signing in, Resource Manager and blobs. Only this package uses the Azure SDK. */
@NullMarked
package dev.sheaf.azureml.client;

import org.jspecify.annotations.NullMarked;
