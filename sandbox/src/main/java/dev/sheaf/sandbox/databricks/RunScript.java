package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.TaskOutcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Decides, when a run starts, where each of its tasks and the run itself will come to rest. */
final class RunScript {
  private RunScript() {}

  /** Gives {@code end} for the run, and in {@code tasks} each key's {@code end} and error. */
  static ObjectNode write(
      TaskGraph graph, Set<String> selected, Function<String, TaskOutcome> outcomes) {
    ObjectNode tasks = Json.object();
    Map<String, RunState> ends = new HashMap<>();
    graph
        .tasks()
        .forEach(
            (key, task) -> {
              ObjectNode script = tasks.putObject(key);
              List<RunState> upstream =
                  TaskGraph.upstream(task).stream()
                      .map(ends::get)
                      .filter(end -> end != RunState.DISABLED)
                      .toList();
              RunState end =
                  !selected.contains(key) || task.path("disabled").asBoolean()
                      ? RunState.DISABLED
                      : heldBack(task.path("run_if").asText(), upstream)
                          .orElseGet(() -> play(outcomes.apply(key), script));
              ends.put(key, end);
              script.put("end", end.name());
            });
    return Json.object("end", endOfRun(graph, ends).name(), "tasks", tasks);
  }

  private static RunState play(TaskOutcome outcome, ObjectNode script) {
    if (outcome instanceof TaskOutcome.Failure failure) {
      script.put("error", failure.error()).put("error_trace", failure.trace());
      return RunState.FAILED;
    }
    return outcome instanceof TaskOutcome.NeverEnds ? RunState.RUNNING : RunState.SUCCESS;
  }

  /** The state of a task that its dependencies keep from running. */
  private static Optional<RunState> heldBack(String runIf, List<RunState> upstream) {
    if (upstream.isEmpty()) {
      return Optional.empty();
    }
    if (upstream.stream().anyMatch(RunState::active)) {
      return Optional.of(RunState.BLOCKED);
    }
    if (upstream.stream().allMatch(end -> end == RunState.EXCLUDED)) {
      return Optional.of(RunState.EXCLUDED);
    }
    long failed = upstream.stream().filter(RunState::failed).count();
    boolean runs =
        switch (runIf) {
          case "ALL_DONE" -> true;
          case "ALL_FAILED" -> failed == upstream.size();
          case "AT_LEAST_ONE_FAILED" -> failed > 0;
          case "AT_LEAST_ONE_SUCCESS" -> upstream.contains(RunState.SUCCESS);
          default -> failed == 0;
        };
    boolean handlesFailure = runIf.equals("ALL_FAILED") || runIf.equals("AT_LEAST_ONE_FAILED");
    return runs
        ? Optional.empty()
        : Optional.of(handlesFailure ? RunState.EXCLUDED : RunState.UPSTREAM_FAILED);
  }

  /** A run fails when one of its last tasks does. */
  private static RunState endOfRun(TaskGraph graph, Map<String, RunState> ends) {
    if (ends.containsValue(RunState.RUNNING)) {
      return RunState.RUNNING;
    }
    RunState result = RunState.SUCCESS;
    for (Map.Entry<String, RunState> task : ends.entrySet()) {
      if (task.getValue().failed()) {
        if (graph.dependants().getOrDefault(task.getKey(), List.of()).stream()
            .allMatch(next -> ends.get(next) == RunState.DISABLED)) {
          return RunState.FAILED;
        }
        result = RunState.SUCCESS_WITH_FAILURES;
      }
    }
    return result;
  }
}
