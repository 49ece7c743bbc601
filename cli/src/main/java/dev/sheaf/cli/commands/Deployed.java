package dev.sheaf.cli.commands;

import dev.sheaf.deployer.Inventory;
import dev.sheaf.deployer.plan.Destination;
import dev.sheaf.deployer.plan.Payload;
import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.deploy.Definitions;
import dev.sheaf.model.deploy.Live;
import dev.sheaf.model.deploy.Resource;
import java.util.Map;
import java.util.Optional;

/** The deployed objects of a bundle, for commands that use one and change none. */
final class Deployed {
  private final Destination destination;
  private final Map<Address, String> ids;

  Deployed(Destination destination) {
    this.destination = destination;
    this.ids = Inventory.ids(destination);
  }

  String id(Address address) {
    return Optional.ofNullable(ids.get(address))
        .orElseThrow(
            () ->
                undeployed(address, " is not deployed to target " + destination.bundle().target()));
  }

  Optional<Live> find(Address address) {
    Resource resource = Addresses.resource(destination.bundle(), address);
    return Optional.ofNullable(ids.get(address))
        .flatMap(
            id ->
                Definitions.isId(id)
                    ? Optional.of(
                        Inventory.definition(
                            destination, resource, Payload.of(resource, this::find).json()))
                    : destination.subject(resource).client().read(id));
  }

  Live live(Address address) {
    return find(address)
        .orElseThrow(
            () ->
                undeployed(address, " was deployed as " + id(address) + ", but no longer exists"));
  }

  private static SheafException undeployed(Address address, String problem) {
    return new SheafException(
        Diagnostic.error("run.undeployed", address + problem).fixBy("Run `sheaf deploy` first."));
  }
}
