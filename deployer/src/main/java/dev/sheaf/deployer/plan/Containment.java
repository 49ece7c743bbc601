package dev.sheaf.deployer.plan;

import dev.sheaf.model.Address;
import dev.sheaf.model.deploy.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Which of our objects are inside which others. It is read from the live objects and not from the
 * bundle, because a delete takes what is really there.
 */
final class Containment {
  private final Map<Address, List<Address>> containers = new HashMap<>();
  private final Map<Address, List<Address>> contents = new HashMap<>();

  Containment(Destination destination, Survey survey, Map<Address, Resource> resources) {
    survey.observed.forEach(
        (address, live) -> {
          Subject subject =
              survey
                  .entry(address)
                  .map(destination::subject)
                  .orElseGet(
                      () -> destination.subject(Objects.requireNonNull(resources.get(address))));
          subject
              .rules()
              .containerIds(live.fields())
              .forEach(
                  (kind, id) ->
                      survey
                          .holderOf(new Address(kind, ""), id)
                          .ifPresent(
                              container -> {
                                containers
                                    .computeIfAbsent(address, unused -> new ArrayList<>())
                                    .add(container);
                                contents
                                    .computeIfAbsent(container, unused -> new ArrayList<>())
                                    .add(address);
                              }));
        });
  }

  List<Address> containersOf(Address address) {
    return containers.getOrDefault(address, List.of());
  }

  List<Address> contentsOf(Address address) {
    return contents.getOrDefault(address, List.of());
  }
}
