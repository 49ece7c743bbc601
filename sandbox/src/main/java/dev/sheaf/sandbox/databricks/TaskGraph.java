package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** A job's tasks, each after those that it depends on, and each one's dependants. */
record TaskGraph(Map<String, ObjectNode> tasks, Map<String, List<String>> dependants) {

  /** Refuses a graph with an unknown dependency or a cycle. */
  static TaskGraph of(JsonNode settings) {
    Map<String, ObjectNode> byKey = new LinkedHashMap<>();
    Json.objects(settings, "tasks.*")
        .forEach(task -> byKey.put(task.path("task_key").asText(), task));
    Map<String, List<String>> dependants = new HashMap<>();
    Map<String, Integer> waitingFor = new HashMap<>();
    Deque<String> ready = new ArrayDeque<>();
    byKey.forEach(
        (key, task) -> {
          for (String upstream : upstream(task)) {
            Refusal.unless(
                byKey.containsKey(upstream),
                "Task " + key + " depends on " + upstream + ", which does not exist.");
            dependants.computeIfAbsent(upstream, unused -> new ArrayList<>()).add(key);
            waitingFor.merge(key, 1, Integer::sum);
          }
          if (!waitingFor.containsKey(key)) {
            ready.add(key);
          }
        });
    Map<String, ObjectNode> ordered = new LinkedHashMap<>();
    while (!ready.isEmpty()) {
      String key = ready.remove();
      ordered.put(key, byKey.get(key));
      for (String next : dependants.getOrDefault(key, List.of())) {
        if (waitingFor.merge(next, -1, Integer::sum) == 0) {
          ready.add(next);
        }
      }
    }
    Refusal.unless(ordered.size() == byKey.size(), "The dependencies of the tasks form a cycle.");
    return new TaskGraph(ordered, dependants);
  }

  static List<String> upstream(JsonNode task) {
    return Json.texts(task, "depends_on.*.task_key");
  }

  /**
   * The tasks that {@code only} picks: {@code +key} adds those upstream, {@code key+} downstream.
   */
  Set<String> select(List<String> only) {
    if (only.isEmpty()) {
      return tasks.keySet();
    }
    Set<String> selected = new HashSet<>();
    for (String pick : only) {
      String key = pick.replaceAll("^\\+|\\+$", "");
      Refusal.unless(tasks.containsKey(key), "The job has no task '" + key + "'.");
      selected.add(key);
      if (pick.startsWith("+")) {
        selected.addAll(reach(key, from -> upstream(Objects.requireNonNull(tasks.get(from)))));
      }
      if (pick.endsWith("+")) {
        selected.addAll(reach(key, from -> dependants.getOrDefault(from, List.of())));
      }
    }
    return selected;
  }

  private static Set<String> reach(String start, Function<String, List<String>> next) {
    Set<String> reached = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      next.apply(open.remove()).stream().filter(reached::add).forEach(open::add);
    }
    return reached;
  }
}
