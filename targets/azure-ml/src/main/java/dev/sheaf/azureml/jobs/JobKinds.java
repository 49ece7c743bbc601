package dev.sheaf.azureml.jobs;

import dev.sheaf.azureml.arm.AzureKind;
import java.util.List;

/** The kinds of job. */
public final class JobKinds {
  public static final String JOBS = "azure_ml_jobs";
  public static final List<AzureKind> ALL = List.of(new Jobs());

  private JobKinds() {}
}
