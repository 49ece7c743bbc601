package dev.sheaf.azureml.jobs;

import dev.sheaf.azureml.arm.AzureKind;
import java.util.List;

/** The kinds of jobs. */
public final class JobKinds {
  public static final List<AzureKind> ALL = List.of();

  private JobKinds() {}
}
