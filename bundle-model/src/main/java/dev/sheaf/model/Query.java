package dev.sheaf.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds and rewrites values by pattern. A pattern is keys joined by dots, where {@code *} is every
 * key of a map and {@code [*]} every item of a list: {@code resources.jobs.*.tasks[*].task_key}.
 */
public final class Query {
  private static final String EVERY_KEY = "*";
  private static final String EVERY_ITEM = "[*]";

  private Query() {}

  /** Gives the value that takes a match's place, or null to remove it. */
  @FunctionalInterface
  public interface Rewriter {
    @Nullable Value apply(Match match);
  }

  public static List<Match> find(Value root, String pattern) {
    return find(new Match(ValuePath.ROOT, root), pattern);
  }

  static List<Match> find(Match start, String pattern) {
    List<Match> found = new ArrayList<>();
    rewrite(
        start,
        pattern,
        match -> {
          found.add(match);
          return match.value();
        });
    return found;
  }

  /** Rewrites every match. Parts of the tree that do not change are shared, not copied. */
  public static Value.Obj rewrite(Value.Obj root, String pattern, Rewriter rewriter) {
    return (Value.Obj) rewrite(new Match(ValuePath.ROOT, root), pattern, rewriter);
  }

  /** Rewrites every match below {@code start}, and gives its new value. */
  public static Value rewrite(Match start, String pattern, Rewriter rewriter) {
    List<String> steps = new ArrayList<>();
    for (String step : pattern.replace(EVERY_ITEM, "." + EVERY_ITEM).split("\\.")) {
      if (!step.isEmpty()) {
        steps.add(step);
      }
    }
    return Objects.requireNonNull(descend(start, steps, rewriter));
  }

  /** Rewrites every value that is neither a list nor a map. */
  public static Value rewriteScalars(Match start, Rewriter rewriter) {
    return Objects.requireNonNull(scalars(start, rewriter));
  }

  /** Every value that is neither a list nor a map, in source order. */
  public static List<Match> scalars(Match start) {
    List<Match> found = new ArrayList<>();
    rewriteScalars(
        start,
        match -> {
          found.add(match);
          return match.value();
        });
    return found;
  }

  private static @Nullable Value scalars(Match at, Rewriter rewriter) {
    return at.value() instanceof Value.Obj || at.value() instanceof Value.Seq
        ? rewriteChildren(at, child -> scalars(child, rewriter))
        : rewriter.apply(at);
  }

  private static @Nullable Value descend(Match at, List<String> steps, Rewriter rewriter) {
    if (steps.isEmpty()) {
      return rewriter.apply(at);
    }
    String step = steps.get(0);
    Rewriter below = child -> descend(child, steps.subList(1, steps.size()), rewriter);
    if (step.equals(EVERY_ITEM)) {
      return at.value() instanceof Value.Seq ? rewriteChildren(at, below) : at.value();
    }
    if (!(at.value() instanceof Value.Obj obj)) {
      return at.value();
    }
    if (step.equals(EVERY_KEY)) {
      return rewriteChildren(at, below);
    }
    Value child = obj.fields().get(step);
    if (child == null) {
      return obj;
    }
    Value changed = below.apply(new Match(at.path().key(step), child));
    if (changed == null) {
      return obj.without(step);
    }
    return changed == child ? obj : obj.with(step, changed);
  }

  /** Rewrites the fields of a map or the items of a list; anything else stays as it is. */
  public static Value rewriteChildren(Match at, Rewriter rewriter) {
    if (at.value() instanceof Value.Obj obj) {
      // Most walks change nothing, so the map is copied only at the first change.
      Map<String, Value> fields = null;
      for (Map.Entry<String, Value> field : obj.fields().entrySet()) {
        Value next = rewriter.apply(new Match(at.path().key(field.getKey()), field.getValue()));
        if (next != field.getValue()) {
          fields = fields == null ? new LinkedHashMap<>(obj.fields()) : fields;
          fields.compute(field.getKey(), (key, earlier) -> next);
        }
      }
      return fields == null ? obj : new Value.Obj(fields, obj.origin());
    }
    if (at.value() instanceof Value.Seq seq) {
      boolean changed = false;
      List<Value> items = new ArrayList<>();
      for (int i = 0; i < seq.items().size(); i++) {
        Value next = rewriter.apply(new Match(at.path().index(i), seq.items().get(i)));
        changed |= next != seq.items().get(i);
        if (next != null) {
          items.add(next);
        }
      }
      return changed ? seq.withItems(items) : seq;
    }
    return at.value();
  }
}
