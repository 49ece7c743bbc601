package dev.sheaf.model.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.model.Json;
import dev.sheaf.model.LazyObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;

/** Reads the data that ships with a class. */
public final class DataTable {
  private static final JsonFactory PARSERS = new JsonFactory();

  private DataTable() {}

  /** The rows of a resource whose cells are parted by tabs. A {@code #} starts a comment line. */
  public static List<List<String>> read(Class<?> owner, String resource) {
    return text(owner, resource)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> List.of(line.split("\t")))
        .toList();
  }

  public static JsonNode json(Class<?> owner, String resource) {
    try (JsonParser parser = PARSERS.createParser(bytes(owner, resource))) {
      parser.nextToken();
      return tree(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An object with a field for each file that the folder's index names, read when it is needed. */
  public static ObjectNode jsonFolder(Class<?> owner, String folder) {
    return LazyObject.of(
        new LinkedHashSet<>(text(owner, folder + "/index.txt").lines().toList()),
        name -> json(owner, folder + "/" + name + ".json"));
  }

  /** Every command reads the schema, and starting a mapper for that takes a tenth of its time. */
  private static JsonNode tree(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = Json.object();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          object.set(name, tree(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(tree(parser));
        }
        yield array;
      }
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_NUMBER_INT -> IntNode.valueOf(parser.getIntValue());
      case VALUE_NUMBER_FLOAT -> DoubleNode.valueOf(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
      default -> NullNode.getInstance();
    };
  }

  public static String text(Class<?> owner, String resource) {
    return new String(bytes(owner, resource), UTF_8);
  }

  private static byte[] bytes(Class<?> owner, String resource) {
    // Asked through its class, the loader would first search every module of the JDK.
    String path = owner.getPackageName().replace('.', '/') + "/" + resource;
    try (InputStream in =
        Objects.requireNonNull(owner.getModule().getResourceAsStream(path), path)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
