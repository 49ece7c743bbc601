package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One HTTP request, as the sandbox received it. */
public final class Request {
  private final String method;
  private final List<String> segments;
  private final Map<String, String> query;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final byte[] body;

  Request(String method, String pathAndQuery, Map<String, String> headers, byte[] body) {
    String[] parts = pathAndQuery.split("\\?", 2);
    this.method = method;
    // A plus is a space only in a query.
    this.segments =
        Stream.of(parts[0].split("/", -1)).map(s -> decode(s.replace("+", "%2B"))).toList();
    this.query = parseForm(parts.length > 1 ? parts[1] : "");
    this.headers.putAll(headers);
    this.body = body;
  }

  public String method() {
    return method;
  }

  /** The path, decoded, without the query. */
  public String path() {
    return String.join("/", segments);
  }

  /** The decoded query. The values of a repeated name are joined by commas. */
  public Map<String, String> query() {
    return query;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** Every header. Names are compared without case. */
  public Map<String, String> headers() {
    return Collections.unmodifiableMap(headers);
  }

  public byte[] body() {
    return body.clone();
  }

  /** The body as JSON, or a missing node if it is empty or something else. */
  public JsonNode json() {
    return Json.parse(body);
  }

  List<String> segments() {
    return segments;
  }

  static Map<String, String> parseForm(String form) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (String pair : form.split("&")) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        fields.merge(
            decode(parts[0]), parts.length > 1 ? decode(parts[1]) : "", (a, b) -> a + "," + b);
      }
    }
    return Collections.unmodifiableMap(fields);
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return method + " " + path() + (query.isEmpty() ? "" : " " + query);
  }
}
