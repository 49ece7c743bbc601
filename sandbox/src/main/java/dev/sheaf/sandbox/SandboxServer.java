package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves one imitated platform on a free port of 127.0.0.1. */
public final class SandboxServer implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int MAX_BODY_MEBIBYTES = 256;

  static {
    // The JDK's only switch for this. Without it, each answer waits 40 ms for a delayed ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer http;
  private final ExecutorService threads = Executors.newCachedThreadPool(SandboxServer::daemon);
  private final Function<Request, Reply> service;
  private final Map<String, String> credentials;
  private final boolean keepsRequests;
  private final Queue<Request> received = new ConcurrentLinkedQueue<>();
  private volatile Interceptor interceptor = Interceptor.NONE;

  private SandboxServer(
      Function<Request, Reply> service, Map<String, String> credentials, boolean keepsRequests)
      throws IOException {
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    this.http = HttpServer.create(new InetSocketAddress(loopback, 0), 256);
    this.service = service;
    this.credentials = credentials;
    this.keepsRequests = keepsRequests;
  }

  /**
   * Starts a server.
   *
   * @param credentials the headers that authorise {@link #call} and {@link #upload}
   * @param keepsRequests whether {@link #requests} remembers anything
   */
  public static SandboxServer start(
      Function<Request, Reply> service, Map<String, String> credentials, boolean keepsRequests) {
    try {
      SandboxServer server = new SandboxServer(service, credentials, keepsRequests);
      server.http.setExecutor(server.threads);
      server.http.createContext("/", server::exchange);
      // The JDK's dispatcher is a daemon only if the thread that starts it is one.
      CompletableFuture.runAsync(server.http::start, server.threads).join();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException("The sandbox cannot listen on " + LOOPBACK, e);
    }
  }

  public URI url() {
    return URI.create("http://" + LOOPBACK + ":" + http.getAddress().getPort());
  }

  /** The requests that came over the network, in order. A persistent sandbox keeps none. */
  public List<Request> requests() {
    return List.copyOf(received);
  }

  public void clearRequests() {
    received.clear();
  }

  /** Replaces the interceptor. */
  public void intercept(Interceptor interceptor) {
    this.interceptor = interceptor;
  }

  /** Acts on the service as an authorised user, unlogged and unintercepted. */
  public Reply call(String method, String pathAndQuery, @Nullable JsonNode body) {
    return upload(method, pathAndQuery, body == null ? new byte[0] : Json.bytes(body));
  }

  /** As {@link #call}, with a raw body. */
  public Reply upload(String method, String pathAndQuery, byte[] body) {
    return service.apply(new Request(method, pathAndQuery, credentials, body.clone()));
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }

  private void exchange(HttpExchange exchange) throws IOException {
    Reply reply = answer(exchange);
    if (reply.drops()) {
      throw new IOException("Dropped on purpose"); // The JDK then closes the connection.
    }
    try (exchange) {
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      byte[] body = reply.body();
      if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(reply.status(), -1);
      } else {
        exchange.sendResponseHeaders(reply.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_MEBIBYTES << 20);
    if (exchange.getRequestBody().transferTo(OutputStream.nullOutputStream()) > 0) {
      return Reply.error(
          413,
          "REQUEST_TOO_LARGE",
          "The sandbox takes at most " + MAX_BODY_MEBIBYTES + " MiB a request.");
    }
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> headers.put(name, String.join(",", values)));
    Request request =
        new Request(
            exchange.getRequestMethod(), exchange.getRequestURI().toString(), headers, body);
    if (keepsRequests) {
      received.add(request);
    }
    try {
      return interceptor.handle(request, () -> service.apply(request));
    } catch (RuntimeException e) {
      return Reply.error(500, "INTERNAL_ERROR", "The sandbox failed: " + e);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "sheaf-sandbox");
    thread.setDaemon(true);
    return thread;
  }
}
