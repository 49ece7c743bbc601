package dev.sheaf.model.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Reads the data that ships with a class. */
public final class DataTable {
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
    try {
      return Json.parse(bytes(owner, resource));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Class<?> owner, String resource) {
    return new String(bytes(owner, resource), UTF_8);
  }

  private static byte[] bytes(Class<?> owner, String resource) {
    try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(resource), resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
