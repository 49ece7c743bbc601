package dev.sheaf.azureml.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.azureml.arm.Arm;
import dev.sheaf.azureml.arm.ArmCall;
import dev.sheaf.azureml.arm.Provisioning;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Json;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.deploy.FieldPath;
import dev.sheaf.model.deploy.Live;
import dev.sheaf.model.deploy.ResourceClient;
import dev.sheaf.model.kind.Projection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls for one job: its assets and, if it has one, its schedule. */
final class ScheduleClient implements ResourceClient {
  private static final Projection WRITABLE =
      Projection.of(
          "name",
          "properties.displayName",
          "properties.description",
          "properties.tags",
          "properties.properties",
          "properties.isEnabled",
          "properties.trigger",
          "properties.action");

  private final Arm arm;
  private final Registration registration;
  private Arm.@Nullable Operation creation;

  ScheduleClient(Arm arm, Registration registration) {
    this.arm = arm;
    this.registration = registration;
  }

  @Override
  public void define(ObjectNode payload) {
    registration.request(payload);
  }

  @Override
  public Optional<Live> read(String id) {
    return arm.workspaceId()
        .resolve("schedules", id)
        .flatMap(full -> Provisioning.settled(arm, full))
        .map(this::live);
  }

  @Override
  public List<Live> namesakes(ObjectNode payload) {
    return arm.find(idOf(payload)).map(this::live).stream().toList();
  }

  @Override
  public Optional<List<Live>> all() {
    return Optional.of(
        arm
            .list(ArmCall.get(arm.workspaceId().id("schedules")).with("listViewType", "All"))
            .stream()
            .map(this::live)
            .toList());
  }

  @Override
  public String create(ObjectNode payload) {
    creation = Provisioning.create(arm, idOf(payload), registration.request(payload));
    return idOf(payload);
  }

  @Override
  public void finishCreate(String id, ObjectNode payload) {
    Optional.ofNullable(creation)
        .ifPresent(operation -> operation.await("creating " + Provisioning.nameOf(id)));
    if (Provisioning.settled(arm, id).map(Provisioning::stateOf).equals(Optional.of("Failed"))) {
      throw new SheafException(
          Diagnostic.error("azure.provisioning", "Azure could not provision the schedule")
              .fixBy("Deploy again."));
    }
  }

  @Override
  public String update(Live live, ObjectNode payload, List<FieldPath> changed) {
    put(live.id(), registration.request(payload), "updating");
    return live.id();
  }

  /** Azure refuses to delete a schedule that is enabled. */
  @Override
  public void delete(String id, JsonNode sent) {
    read(id)
        .map(Live::fields)
        .filter(fields -> fields.at("/properties/isEnabled").asBoolean())
        .ifPresent(
            fields -> {
              fields.withObjectProperty("properties").put("isEnabled", false);
              put(id, fields.without("name"), "disabling");
            });
    Provisioning.delete(arm, ArmCall.of("DELETE", id));
  }

  private void put(String id, JsonNode body, String verb) {
    Provisioning.write(arm, id, ArmCall.of("PUT", id).sending(body), verb);
  }

  /** A schedule's answer may have no id. */
  private String idOf(JsonNode named) {
    return arm.workspaceId().id("schedules", named.path("name").asText());
  }

  private Live live(JsonNode schedule) {
    ObjectNode fields = WRITABLE.apply(schedule);
    Json.objectOrEmpty(fields.at(Jobs.DEFINITION))
        .remove(List.of("status", "parameters", "sourceJobId"));
    return new Live(idOf(schedule), fields, schedule);
  }
}
