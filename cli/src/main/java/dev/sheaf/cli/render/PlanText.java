package dev.sheaf.cli.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.console.Line;
import dev.sheaf.cli.console.Style;
import dev.sheaf.deployer.diff.Change;
import dev.sheaf.deployer.diff.Seals;
import dev.sheaf.deployer.plan.Action;
import dev.sheaf.deployer.plan.FileChanges;
import dev.sheaf.deployer.plan.Plan;
import dev.sheaf.deployer.plan.PlanOptions;
import dev.sheaf.deployer.plan.Step;
import dev.sheaf.model.Json;
import dev.sheaf.model.Origin;
import dev.sheaf.model.compile.Upload;
import dev.sheaf.model.deploy.FieldPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan for a terminal: each change with its cause, and each loss spelt out. */
public final class PlanText {
  private static final int LONGEST_VALUE = 100;
  private static final int FILES_NAMED = 20;
  private static final String INDENT = "    ";

  private PlanText() {}

  public static List<Line> of(Plan plan) {
    List<Line> lines = new ArrayList<>();
    plan.activeSteps().forEach(step -> lines.addAll(of(step)));
    lines.addAll(files(plan.files()));
    plan.removedFolders()
        .forEach(
            folder ->
                lines.add(heading(Style.RED, "delete", folder).add(" and all that it holds")));
    if (lines.isEmpty() && plan.recordsStale()) {
      lines.add(heading(Style.BLUE, "record", "the deployment's metadata and folder permissions"));
    }
    if (!lines.isEmpty()) {
      lines.add(Line.EMPTY);
    }
    lines.add(Line.of(Style.BOLD, totals(plan)));
    if (!plan.losses().isEmpty() && plan.options().goal() == PlanOptions.Goal.DEPLOY) {
      lines.add(
          Line.of(
              Style.RED,
              Line.count(plan.losses().size(), "step")
                  + " would lose data: deploy asks first, or needs --auto-approve."));
    }
    return lines;
  }

  /** In the Databricks CLI's form, where a replace counts as one add and one delete. */
  public static String totals(Plan plan) {
    return "Plan: "
        + plan.count(Action.CREATE, Action.RECREATE)
        + " to add, "
        + plan.count(Action.UPDATE, Action.RENAME)
        + " to change, "
        + plan.count(Action.DELETE, Action.RECREATE)
        + " to delete, "
        + plan.count(Action.SKIP, Action.RECORD)
        + " unchanged";
  }

  public static List<Line> of(Step step) {
    List<Line> lines = new ArrayList<>();
    Line heading = heading(style(step.action()), word(step.action()), step.address().toString());
    lines.add(
        step.entry()
            .filter(entry -> !step.address().isAttachment())
            .map(entry -> heading.add(Style.FAINT, " (" + entry.id() + ")"))
            .orElse(heading));
    step.remarks().forEach(remark -> lines.add(Line.of(INDENT + remark)));
    if (step.action() == Action.CREATE) {
      added(lines, step, FieldPath.ROOT, step.wanted());
    } else if (step.action() == Action.DELETE) {
      step.live()
          .forEachEntry(
              (field, value) ->
                  lines.add(
                      Line.of(INDENT)
                          .add(Style.RED, "- " + field)
                          .add("  " + shown(step, value, ""))));
    }
    step.changes().forEach(change -> change(lines, step, change));
    if (!step.loss().isEmpty()) {
      lines.add(Line.of(INDENT).add(Style.RED, "loses: " + step.loss()));
    }
    return lines;
  }

  public static String word(Action action) {
    return action.name().toLowerCase(Locale.ROOT);
  }

  private static void change(List<Line> lines, Step step, Change change) {
    JsonNode before =
        change.drifted() || change.sent().isMissingNode() ? change.live() : change.sent();
    JsonNode after = change.wanted();
    if (change.effect() == Change.Effect.NONE) {
      before = change.sent();
    }
    boolean replaces = change.effect() == Change.Effect.REPLACE;
    if (before.isMissingNode() && after.isContainerNode() && !replaces && !change.drifted()) {
      added(lines, step, change.path(), after);
      return;
    }
    String sign = before.isMissingNode() ? "+ " : after.isMissingNode() ? "- " : "~ ";
    Style style =
        replaces || after.isMissingNode()
            ? Style.RED
            : before.isMissingNode() ? Style.GREEN : Style.YELLOW;
    String old = text(before);
    String now = text(after);
    String values =
        Stream.of(shown(step, before, now), shown(step, after, old))
            .filter(value -> !value.isEmpty())
            .collect(Collectors.joining(" -> "));
    List<String> causes = new ArrayList<>();
    if (change.edited()) {
      causes.add(
          after.isMissingNode()
              ? "no longer in the bundle"
              : step.causeOf(change).map(PlanText::cause).orElse(""));
    }
    if (change.effect() == Change.Effect.NONE) {
      causes.add("already so on the platform");
    } else if (change.drifted()) {
      causes.add("drift: changed outside Sheaf");
    }
    if (replaces) {
      causes.add("cannot change in place");
    }
    lines.add(
        Line.of(INDENT)
            .add(style, (replaces ? "! " : sign) + change.path())
            .add("  " + values)
            .add(Style.FAINT, "  " + String.join("; ", causes)));
  }

  /** One line for each scalar of something new. */
  private static void added(List<Line> lines, Step step, FieldPath path, JsonNode value) {
    if (value.isObject() && !value.isEmpty()) {
      value.forEachEntry((name, field) -> added(lines, step, path.field(name), field));
    } else if (value.isArray() && value.valueStream().anyMatch(JsonNode::isContainerNode)) {
      IntStream.range(0, value.size())
          .forEach(i -> added(lines, step, path.then(new FieldPath.Item(i)), value.get(i)));
    } else {
      String cause =
          step.resource()
              .map(resource -> cause(path.nearest(resource.payload()).origin()))
              .orElse("");
      lines.add(
          Line.of(INDENT)
              .add(Style.GREEN, "+ " + path)
              .add("  " + shown(step, value, ""))
              .add(Style.FAINT, "  " + cause));
    }
  }

  /** The line that wrote a value and, if it was put together, the places of its parts. */
  private static String cause(Origin origin) {
    Set<String> parts = new LinkedHashSet<>();
    for (Origin at = origin; at instanceof Origin.Derived derived; at = derived.base()) {
      derived.inputs().stream()
          .map(input -> input.origin().root())
          .filter(root -> derived.how().contains("${var"))
          .map(PlanText::place)
          .forEach(parts::add);
    }
    return place(origin.root()) + (parts.isEmpty() ? "" : ", from " + String.join(" and ", parts));
  }

  private static String place(Origin root) {
    return root instanceof Origin.Written written
        ? written.span().toString()
        : ((Origin.Given) root).how();
  }

  private static String text(JsonNode sealed) {
    return sealed.isMissingNode() ? "" : new String(Json.bytes(Seals.mask(sealed)), UTF_8);
  }

  /** A value, cut down to the part where it starts to differ from {@code other} if it is long. */
  private static String shown(Step step, JsonNode sealed, String other) {
    String text = text(sealed);
    if (text.length() > LONGEST_VALUE) {
      int differs = Math.max(0, Arrays.mismatch(text.toCharArray(), other.toCharArray()));
      int start = differs < LONGEST_VALUE / 2 ? 0 : differs - LONGEST_VALUE / 2;
      // Of a new path, the end says more than the start.
      int half = LONGEST_VALUE / 2;
      text =
          other.isEmpty()
              ? text.substring(0, half) + "..." + text.substring(text.length() - half)
              : (start > 0 ? "..." : "")
                  + text.substring(start, Math.min(text.length(), start + LONGEST_VALUE))
                  + (start + LONGEST_VALUE < text.length() ? "..." : "");
    }
    return sealed.isTextual() && step.unknown().contains(sealed.asText())
        ? text + " (known after deploy)"
        : text;
  }

  public static List<Line> files(FileChanges files) {
    List<Line> lines = new ArrayList<>();
    fileList(
        lines, Style.GREEN, "upload", "+ ", files.uploads().stream().map(Upload::path).toList());
    fileList(lines, Style.RED, "remove", "- ", files.deletions());
    return lines;
  }

  private static void fileList(
      List<Line> lines, Style style, String verb, String sign, List<String> paths) {
    if (paths.isEmpty()) {
      return;
    }
    String first = paths.get(0);
    int common = Arrays.mismatch(first.toCharArray(), paths.get(paths.size() - 1).toCharArray());
    String folder =
        first.substring(0, first.lastIndexOf('/', common < 0 ? first.length() : common - 1) + 1);
    lines.add(
        heading(style, verb, Line.count(paths.size(), "file"))
            .add(Style.FAINT, " (" + folder + ")"));
    paths.stream()
        .limit(FILES_NAMED)
        .forEach(
            path -> lines.add(Line.of(INDENT).add(style, sign + path.substring(folder.length()))));
    if (paths.size() > FILES_NAMED) {
      lines.add(
          Line.of(INDENT + "and " + (paths.size() - FILES_NAMED) + " more; -o json lists them"));
    }
  }

  private static Line heading(Style style, String verb, String subject) {
    return Line.of(style, String.format("%-8s ", verb)).add(Style.BOLD, subject);
  }

  private static Style style(Action action) {
    return switch (action) {
      case CREATE -> Style.GREEN;
      case UPDATE, RENAME -> Style.YELLOW;
      case RECREATE, DELETE -> Style.RED;
      case SKIP, RECORD, FORGET -> Style.BLUE;
    };
  }
}
