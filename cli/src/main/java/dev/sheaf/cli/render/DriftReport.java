package dev.sheaf.cli.render;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.compare.Drift;
import dev.sheaf.cli.console.Line;
import dev.sheaf.cli.console.Redactor;
import dev.sheaf.cli.console.Style;
import dev.sheaf.deployer.diff.Difference;
import dev.sheaf.model.Json;
import dev.sheaf.model.deploy.CompiledBundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Drift, field by field: from what the last deploy left to what is there now. */
public record DriftReport(Drift drift, Redactor redactor) {
  public Review review() {
    long deleted = drift.objects().stream().filter(Drift.Drifted::deleted).count();
    int all = drift.objects().size();
    String totals =
        all == 0
            ? "No drift: " + drift.checked() + " as deployed"
            : "Drift: "
                + (all - deleted)
                + " changed and "
                + deleted
                + " deleted outside Sheaf, "
                + (drift.checked() - all)
                + " as deployed";
    return new Review(
        drift.objects().stream().map(this::row).toList(),
        totals,
        drift.checked() == 0
            ? List.of(
                "Nothing was checked: the state of this target records no such deployed resource.")
            : List.of());
  }

  /** It lacks what marks a saved plan, so that no deploy takes it for one. */
  public ObjectNode json(CompiledBundle bundle, String server) {
    ObjectNode json =
        Json.object()
            .put("format_version", 1)
            .put("bundle", bundle.name())
            .put("target", bundle.target())
            .put("server", server)
            .put("checked", drift.checked())
            .put("has_drift", !drift.objects().isEmpty());
    ObjectNode resources = json.putObject("drift");
    for (Drift.Drifted object : drift.objects()) {
      ObjectNode entry =
          resources
              .putObject(object.address().toString())
              .put("status", verb(object))
              .put("id", object.id());
      entry.set("remarks", Json.array(object.remarks()));
      ArrayNode changes = entry.putArray("changes");
      for (Difference field : object.fields()) {
        ObjectNode change = changes.addObject().put("path", FieldText.path(field.path()));
        FieldText.put(change, "deployed", field.before());
        FieldText.put(change, "live", field.after());
      }
    }
    return json;
  }

  private Review.Row row(Drift.Drifted object) {
    List<Line> lines = new ArrayList<>();
    lines.add(
        PlanText.heading(
            object.deleted() ? Style.RED : Style.YELLOW,
            verb(object),
            object.address(),
            Optional.of(object.id())));
    object.remarks().forEach(remark -> lines.add(Line.of(FieldText.INDENT + remark)));
    object
        .fields()
        .forEach(
            field ->
                lines.add(
                    new FieldText(redactor)
                        .line(field.path(), field.before(), field.after(), false, Set.of())));
    List<String> paths =
        object.fields().stream().map(field -> FieldText.path(field.path())).toList();
    // Every row is drift here, so none is singled out as such.
    return new Review.Row(
        verb(object), object.address().toString(), paths, object.remarks(), "", false, lines);
  }

  private static String verb(Drift.Drifted object) {
    return object.deleted() ? "deleted" : "changed";
  }
}
