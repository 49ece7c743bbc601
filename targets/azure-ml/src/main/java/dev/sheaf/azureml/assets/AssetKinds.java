package dev.sheaf.azureml.assets;

import dev.sheaf.azureml.arm.AzureKind;
import java.util.List;

/** The kinds of asset. */
public final class AssetKinds {
  public static final String ENVIRONMENTS = "azure_ml_environments";
  public static final List<AzureKind> ALL = List.of(new Environments());

  private AssetKinds() {}
}
