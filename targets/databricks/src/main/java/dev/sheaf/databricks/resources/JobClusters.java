package dev.sheaf.databricks.resources;

import dev.sheaf.model.Query;
import dev.sheaf.model.Value;
import java.util.List;

/** The clusters that a job makes for its runs. */
public final class JobClusters {
  private static final List<String> HOLDERS =
      List.of("job_clusters[*]", "tasks[*]", "tasks[*].for_each_task.task");

  private JobClusters() {}

  /**
   * Such a cluster ends with its run, and the service refuses a job that gives one an idle time.
   */
  public static Value.Obj withoutIdleTime(Value.Obj job) {
    Value.Obj accepted = job;
    for (String holder : HOLDERS) {
      accepted =
          Query.rewrite(
              accepted,
              holder + ".new_cluster.autotermination_minutes",
              minutes -> minutes.text().equals("0") ? minutes.value() : null);
    }
    return accepted;
  }
}
