package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** A sandbox for each test, and the JDK's client to talk to it. JSON here may use single quotes. */
abstract class OverHttp {
  static final String USER = "jane@example.com";
  static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  DatabricksSandbox sandbox = DatabricksSandbox.inMemory(USER);

  @AfterEach
  void stop() {
    sandbox.close();
  }

  static JsonNode json(String text) {
    JsonNode node = Json.parse(utf8(text.replace('\'', '"')));
    assertThat(node.isMissingNode()).as("malformed: %s", text).isFalse();
    return node;
  }

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  HttpResponse<byte[]> exchange(String method, String path, byte[] body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(sandbox.server().url() + path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .header("Authorization", "Bearer " + sandbox.token());
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sends "METHOD path", where the path is under /api/. */
  Reply send(String request, byte[] body) {
    String[] parts = request.split(" ", 2);
    HttpResponse<byte[]> response = exchange(parts[0], "/api/" + parts[1], body);
    return Reply.bytes(response.statusCode(), response.body());
  }

  Reply send(String request, String body) {
    return send(request, body.isEmpty() ? new byte[0] : Json.bytes(json(body)));
  }

  JsonNode ok(String request, String body) {
    Reply reply = send(request, body);
    assertThat(reply.status()).as("%s gave %s", request, reply).isBetween(200, 204);
    return reply.json();
  }

  JsonNode get(String path) {
    return ok("GET " + path, "");
  }

  void refused(String request, String body, int status, String message) {
    Reply reply = send(request, body);
    assertThat(reply.status()).as("%s gave %s", request, reply).isEqualTo(status);
    assertThat(
            reply.json().path("error_code").asText() + " " + reply.json().path("message").asText())
        .contains(message);
  }

  /** Every page of a GET whose path already has a query. */
  List<JsonNode> pages(String path) {
    List<JsonNode> pages = new ArrayList<>(List.of(get(path)));
    while (pages.get(pages.size() - 1).has("next_page_token")) {
      pages.add(
          get(
              path
                  + "&page_token="
                  + encode(pages.get(pages.size() - 1).path("next_page_token").asText())));
    }
    return pages;
  }

  List<String> listed(String path, String field) {
    return Json.texts(Json.array(pages(path)), "*." + field);
  }

  /** The value of a field over successive reads. */
  List<String> polled(String path, String field, int reads) {
    return IntStream.range(0, reads).mapToObj(i -> Json.text(get(path), field)).toList();
  }

  String createJob(String settings) {
    return ok("POST 2.2/jobs/create", settings).path("job_id").asText();
  }
}
