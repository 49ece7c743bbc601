package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** One HTTP answer. */
public final class Reply {
  /** Closes the connection with no answer. */
  public static final Reply DROP = empty(0);

  private final int status;
  private final Map<String, String> headers;
  private final byte[] body;

  private Reply(int status, Map<String, String> headers, byte[] body) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public static Reply json(int status, JsonNode body) {
    return new Reply(status, Map.of("Content-Type", "application/json"), Json.bytes(body));
  }

  /** The body as JSON, or a missing node if it is empty or something else. */
  public JsonNode json() {
    return Json.parse(body);
  }

  public static Reply error(int status, String code, String message) {
    return json(status, Json.object("error_code", code, "message", message));
  }

  public static Reply bytes(int status, byte[] body) {
    return new Reply(status, Map.of("Content-Type", "application/octet-stream"), body.clone());
  }

  public static Reply empty(int status) {
    return new Reply(status, Map.of(), new byte[0]);
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body);
  }

  public int status() {
    return status;
  }

  public byte[] body() {
    return body.clone();
  }

  Map<String, String> headers() {
    return headers;
  }

  boolean drops() {
    return status == 0;
  }

  @Override
  public String toString() {
    return status + " " + new String(body, StandardCharsets.UTF_8);
  }
}
