package dev.sheaf.cli.commands;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.console.Line;
import dev.sheaf.cli.console.Style;
import dev.sheaf.cli.render.Facts;
import dev.sheaf.cli.session.Online;
import dev.sheaf.cli.session.Session;
import dev.sheaf.deployer.plan.Blame;
import dev.sheaf.deployer.plan.Destination;
import dev.sheaf.model.Address;
import dev.sheaf.model.Json;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.deploy.ApiException;
import dev.sheaf.model.deploy.Connection;
import dev.sheaf.model.deploy.Live;
import dev.sheaf.model.deploy.Power;
import dev.sheaf.model.deploy.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sheaf start}, {@code stop} and {@code restart}. None of them changes the state. */
public abstract class PowerCommand extends BundleCommand {
  @Parameters(arity = "0..1", paramLabel = "KEY", description = "The resource, as key or kind.key.")
  @Nullable String key;

  @Option(names = "--no-wait", description = "Ask for the change and return.")
  boolean noWait;

  private final String verb;
  private final String done;
  private final String already;

  private PowerCommand(String verb, String done, String already) {
    this.verb = verb;
    this.done = done;
    this.already = already;
  }

  /** Says whether there was anything to do. */
  abstract boolean apply(Power power, Live live, Power.Options options);

  /** {@code sheaf start}. */
  @Command(
      description = "Start a deployed instance, notebook or workload.",
      footer = "%nExample: sheaf start desk")
  public static final class Start extends PowerCommand {
    public Start() {
      super("start", "Started", "running");
    }

    @Override
    boolean apply(Power power, Live live, Power.Options options) {
      return power.start(live, options);
    }
  }

  /** {@code sheaf stop}. */
  @Command(
      description = "Stop an instance, notebook or workload. A deploy leaves it stopped.",
      footer = "%nExample: sheaf stop desk")
  public static final class Stop extends PowerCommand {
    public Stop() {
      super("stop", "Stopped", "stopped");
    }

    @Override
    boolean apply(Power power, Live live, Power.Options options) {
      return power.stop(live, options);
    }
  }

  /** {@code sheaf restart}. */
  @Command(
      description = "Stop an instance, notebook or workload, and start it again.",
      footer = "%nExample: sheaf restart desk")
  public static final class Restart extends PowerCommand {
    public Restart() {
      super("restart", "Restarted", "");
    }

    @Override
    boolean apply(Power power, Live live, Power.Options options) {
      power.restart(live, options);
      return true;
    }
  }

  @Override
  public int run(Session session) {
    boolean json = session.json();
    Online online = Online.open(session);
    Destination destination = online.destination();
    Resource resource =
        Addresses.pick(
            key,
            destination.bundle(),
            each -> online.connection(each).power(each.address().kind()).isPresent(),
            "resource to " + verb);
    Address address = resource.address();
    Connection connection = online.connection(resource);
    Deployed deployed = new Deployed(destination);
    Live live = deployed.live(address);
    boolean changed;
    try {
      changed =
          apply(
              connection.power(address.kind()).orElseThrow(),
              live,
              new Power.Options(!noWait, session.out()::message));
    } catch (ApiException e) {
      throw new SheafException(Blame.on(address, Optional.of(resource), verb, e));
    }
    ObjectNode status =
        connection
            .status(address.kind())
            .flatMap(describe -> deployed.find(address).map(describe))
            .orElseGet(Json::object);
    if (json) {
      ObjectNode result =
          Json.object().put("format_version", 1).put("resource", address.toString());
      session.out().json(result.put("id", live.id()).put("changed", changed).set("status", status));
      return 0;
    }
    String news = noWait ? "Asked " + address + " to " + verb : done + " " + address;
    List<Line> lines = new ArrayList<>();
    lines.add(Line.of(Style.GREEN, (changed ? news : address + " is already " + already) + "."));
    lines.addAll(Facts.of(status, "  "));
    session.out().result(lines);
    return 0;
  }
}
