package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Reply;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ServerTest extends OverHttp {
  private static final String ME = "/api/2.0/preview/scim/v2/Me";
  private static final byte[] NONE = {};

  @Test
  void onlyItsOwnTokenIsAccepted() {
    assertThat(Json.parse(exchange("GET", ME, NONE).body()).path("userName").asText())
        .isEqualTo(USER);
    assertThat(exchange("GET", ME, NONE, "Authorization", "Bearer other").statusCode())
        .isEqualTo(401);
    refused("GET 2.0/no-such-thing", "", 404, "ENDPOINT_NOT_FOUND");
  }

  @Test
  void clientCredentialsLeadToTheToken() {
    String oidc = discover("/.well-known/databricks-config", "oidc_endpoint");
    String endpoint = discover(oidc + "/.well-known/oauth-authorization-server", "token_endpoint");
    Function<String, HttpResponse<byte[]>> signIn =
        secret ->
            exchange(
                "POST",
                endpoint,
                utf8("grant_type=client_credentials&scope=all-apis"),
                "Authorization",
                "Basic "
                    + Base64.getEncoder()
                        .encodeToString(utf8(DatabricksSandbox.CLIENT_ID + ":" + secret)));

    assertThat(
            Json.parse(signIn.apply(DatabricksSandbox.CLIENT_SECRET).body())
                .path("access_token")
                .asText())
        .isEqualTo(sandbox.token());
    assertThat(signIn.apply("wrong").statusCode()).isEqualTo(401);
  }

  private String discover(String path, String field) {
    String url =
        Json.parse(exchange("GET", path, NONE, "Authorization", "none").body())
            .path(field)
            .asText();
    assertThat(url).startsWith(sandbox.server().url() + "/");
    return URI.create(url).getPath();
  }

  @Test
  void anInterceptorCanFailEarlyOrLoseTheReply() {
    sandbox
        .server()
        .intercept(
            (request, service) -> Reply.error(429, "SLOW", "down").withHeader("Retry-After", "1"));
    assertThat(exchange("POST", "/api/2.2/jobs/create", NONE).headers().firstValue("Retry-After"))
        .contains("1");
    assertThat(sandbox.objects("jobs")).isEmpty();

    sandbox
        .server()
        .intercept(
            (request, service) -> service.get().status() == 200 ? Reply.DROP : Reply.empty(500));
    assertThatThrownBy(() -> createJob("{}")).isInstanceOf(UncheckedIOException.class);
    assertThat(sandbox.objects("jobs")).hasSize(1);
  }

  @Test
  void aBlockedInterceptorHoldsUpNeitherOthersNorClose() {
    CompletableFuture<Thread> blocked = new CompletableFuture<>();
    CompletableFuture<Reply> release = new CompletableFuture<>();
    sandbox
        .server()
        .intercept(
            (request, service) ->
                blocked.complete(Thread.currentThread()) ? release.join() : service.get());
    CompletableFuture<String> stuck = CompletableFuture.supplyAsync(() -> createJob("{}"));

    assertThat(blocked.join().isDaemon()).isTrue();
    createJob("{}");
    sandbox.close();
    assertThatThrownBy(stuck::join).hasCauseInstanceOf(UncheckedIOException.class);
    release.complete(Reply.DROP);
  }

  @Test
  void directCallsAreNeitherLoggedNorIntercepted() {
    send("POST 2.0/workspace-files/import-file/Shared/a%20b+c?x=1+2", "{'k': 1}");
    sandbox.server().intercept((request, service) -> Reply.DROP);

    assertThat(sandbox.server().call("POST", "/api/2.2/jobs/create", json("{}")).status())
        .isEqualTo(200);
    assertThat(sandbox.server().requests())
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.path()).endsWith("/Shared/a b+c");
              assertThat(request.query()).isEqualTo(Map.of("x", "1 2"));
              assertThat(request.header("AUTHORIZATION")).contains("Bearer " + sandbox.token());
              assertThat(request.json()).isEqualTo(json("{'k': 1}"));
            });
    sandbox.server().clearRequests();
    assertThat(sandbox.server().requests()).isEmpty();
  }
}
