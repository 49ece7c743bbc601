package dev.sheaf.azureml.assets;

import dev.sheaf.azureml.arm.AzureKind;
import java.util.List;

/** The kinds of assets. */
public final class AssetKinds {
  public static final List<AzureKind> ALL = List.of();

  private AssetKinds() {}
}
