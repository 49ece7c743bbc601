package dev.sheaf.azureml.computes;

import dev.sheaf.azureml.arm.AzureKind;
import java.util.List;

/** The kinds of computes. */
public final class ComputeKinds {
  public static final List<AzureKind> ALL = List.of();

  private ComputeKinds() {}
}
