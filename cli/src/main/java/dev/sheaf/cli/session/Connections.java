package dev.sheaf.cli.session;

import dev.sheaf.cli.console.Line;
import dev.sheaf.cli.console.Style;
import dev.sheaf.deployer.calls.Backoff;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Account;
import dev.sheaf.model.compile.User;
import dev.sheaf.model.deploy.Connection;
import dev.sheaf.model.deploy.ConnectionSettings;
import dev.sheaf.model.deploy.Retrier;
import dev.sheaf.model.deploy.Service;
import dev.sheaf.sandbox.databricks.DatabricksSandbox;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Signs in to each platform when it is first needed: to the real one, or to its sandbox. */
final class Connections implements Function<String, Connection> {
  private static final String SANDBOX_USER = "sandbox.user@example.com";

  /** The sandbox counts polls, not seconds, so nothing is gained by waiting for it. */
  private static final int SANDBOX_SPEED_UP = 50;

  private final Session session;
  private final Value.Obj settings;
  private final Set<String> secrets;
  private final Retrier retrier;
  private final Consumer<String> log;
  private final Map<String, Connection> open = new ConcurrentHashMap<>();
  private @Nullable DatabricksSandbox sandbox;

  Connections(Session session, Value.Obj settings, Set<String> secrets) {
    this.secrets = secrets;
    this.session = session;
    this.settings = settings;
    this.log = session.openLog();
    Consumer<Duration> sleeper = session.host().sleeper();
    this.retrier =
        new Backoff(
            session.sandbox()
                ? pause -> sleeper.accept(pause.dividedBy(SANDBOX_SPEED_UP))
                : sleeper);
  }

  Retrier retrier() {
    return retrier;
  }

  @Override
  public Connection apply(String platform) {
    return open.computeIfAbsent(
        platform,
        name -> {
          Service service =
              session.platforms().stream()
                  .filter(each -> each.name().equals(name))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new SheafException(
                              "platform.unknown", "this Sheaf has no platform " + name))
                  .service();
          Optional<ConnectionSettings.Endpoint> endpoint =
              session.sandbox() ? Optional.of(startSandbox()) : Optional.empty();
          return service.connect(
              new ConnectionSettings(
                  settings,
                  session.host().env(),
                  endpoint,
                  retrier,
                  log,
                  this::keepSecret,
                  session.out()::message));
        });
  }

  /** The connection as the compiler's account. The sandbox has whatever is looked up. */
  Account account(Connection connection) {
    return new Account() {
      @Override
      public User user() {
        return connection.user();
      }

      @Override
      public Optional<String> lookUp(String type, String name) {
        Optional.ofNullable(sandbox).ifPresent(imitation -> imitation.assumeExists(type, name));
        return connection.lookUp(type, name);
      }
    };
  }

  /** A stand-in such as "test" is no credential, and masking it would garble names. */
  private void keepSecret(String credential) {
    if (credential.length() >= 8) {
      session.out().redactor().learn(credential);
    }
  }

  private ConnectionSettings.Endpoint startSandbox() {
    Path folder = LocalData.folder(session.root(), "sandbox");
    DatabricksSandbox started;
    try {
      started =
          DatabricksSandbox.persistent(
              folder, session.host().variable("SHEAF_USER").orElse(SANDBOX_USER), secrets);
    } catch (UncheckedIOException e) {
      throw new SheafException("sandbox.io", String.valueOf(e.getMessage()));
    }
    sandbox = started;
    session.onClose(started::close);
    session
        .out()
        .message(
            List.of(
                Line.of(Style.BLUE, "Sandbox: ")
                    .add(
                        "using a local imitation of Databricks, kept in .sheaf/sandbox. No real workspace is touched.")));
    return new ConnectionSettings.Endpoint(started.server().url(), started.token());
  }
}
