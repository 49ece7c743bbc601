package dev.sheaf.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.model.Json;
import dev.sheaf.model.Platform;
import dev.sheaf.model.kind.DataTable;
import dev.sheaf.model.portable.Portable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Joins the core schema and the parts of the platforms, as they were written. */
final class Parts {
  private Parts() {}

  static ObjectNode join(List<Platform> platforms) {
    ObjectNode schema = (ObjectNode) DataTable.json(Parts.class, "core.json");
    JsonNode portable = DataTable.json(Parts.class, "portable.json");
    ObjectNode definitions = schema.withObjectProperty("definitions");
    JsonNode common = definitions.remove("resource").path("properties");
    ObjectNode kinds = definitions.withObject("/resources/properties");
    ArrayNode names = definitions.withObjectProperty("platform").putArray("examples");
    platforms.forEach(platform -> names.add(platform.name()));
    for (JsonNode part :
        Stream.concat(platforms.stream().map(Platform::schemaPart), Stream.of(portable)).toList()) {
      for (Map.Entry<String, JsonNode> definition : part.path("definitions").properties()) {
        addOnce(definitions, definition.getKey(), definition.getValue());
      }
      for (Map.Entry<String, JsonNode> setting : part.path("settings").properties()) {
        addOnce(schema.withObjectProperty("properties"), setting.getKey(), setting.getValue());
        addOnce(definitions.withObject("/target/properties"), setting.getKey(), setting.getValue());
      }
      for (Map.Entry<String, JsonNode> kind : part.path("kinds").properties()) {
        JsonNode own = Shape.resolve(kind.getValue(), schema);
        JsonNode body =
            Portable.KINDS.contains(kind.getKey()) ? withFields(own, portable.path("common")) : own;
        ObjectNode byKey = Json.object().put("type", "object");
        if (body.has("description")) {
          byKey.set("description", body.get("description"));
        }
        addOnce(kinds, kind.getKey(), byKey.set("additionalProperties", withFields(body, common)));
      }
    }
    return schema;
  }

  /**
   * Adds fields to a copy of an object's schema. A field that both have gets the fields of both.
   */
  private static ObjectNode withFields(JsonNode object, JsonNode more) {
    ObjectNode fields = Json.object().setAll(Json.objectOrEmpty(object.path("properties")));
    for (Map.Entry<String, JsonNode> field : more.properties()) {
      JsonNode own = fields.path(field.getKey()).path("properties");
      fields.set(
          field.getKey(), own.isObject() ? withFields(field.getValue(), own) : field.getValue());
    }
    ObjectNode copy = Json.object().setAll(Json.objectOrEmpty(object));
    return copy.set("properties", fields);
  }

  private static void addOnce(ObjectNode names, String name, JsonNode schema) {
    if (names.replace(name, schema) != null) {
      throw new IllegalArgumentException("two parts of the schema define " + name);
    }
  }
}
