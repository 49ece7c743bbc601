package dev.sheaf.deployer.plan;

import dev.sheaf.deployer.calls.Workers;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.deploy.ApiException;
import dev.sheaf.model.deploy.Definitions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Finds the deployed objects that have a run under way. */
public final class Activity {
  private Activity() {}

  public static List<Address> running(Destination destination, State state) {
    List<Address> running = new CopyOnWriteArrayList<>();
    Workers.forEach(
        state.entries().values().stream().filter(entry -> !Definitions.isId(entry.id())).toList(),
        entry -> {
          if (ApiException.unless(
                  ApiException.Failure.GONE,
                  () -> destination.subject(entry).client().running(entry.id()))
              .orElse(false)) {
            running.add(entry.address());
          }
        });
    return running.stream().sorted().toList();
  }
}
