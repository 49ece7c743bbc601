package dev.sheaf.deployer.plan;

import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.deploy.OwnerMark;
import dev.sheaf.model.deploy.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Decides what the objects that share a new object's name mean for it. */
final class NameCheck {
  private final Survey survey;
  private final Findings findings;
  private final boolean allowDuplicates;
  private final Map<List<Object>, Resource> claims = new ConcurrentHashMap<>();

  /** For each address, the one of ours that has its name now and must first give it up. */
  final Map<Address, Address> inherits = new ConcurrentHashMap<>();

  NameCheck(Survey survey, Findings findings, boolean allowDuplicates) {
    this.survey = survey;
    this.findings = findings;
    this.allowDuplicates = allowDuplicates;
  }

  void check(Subject subject, Resource resource, List<Observed> namesakes) {
    Address address = subject.address();
    for (Observed namesake : namesakes) {
      Optional<Address> holder = survey.holderOf(address, namesake.id());
      if (holder.isEmpty()) {
        foreign(subject, namesake)
            .ifPresent(found -> findings.add(address, found.atKey(resource.declaration())));
      } else if (subject.needsFreeName() && !holder.get().equals(address)) {
        inherits.put(address, holder.get());
      }
    }
  }

  /** Notes a name that only one resource may have. */
  void claim(Resource resource, List<String> name) {
    Resource rival = claims.putIfAbsent(List.of(resource.address().kind(), name), resource);
    if (rival != null) {
      List<Resource> both =
          Stream.of(rival, resource).sorted(Comparator.comparing(Resource::address)).toList();
      findings.add(
          both.get(1).address(),
          Diagnostic.error(
                  "plan.name-taken",
                  both.get(0).address() + " and " + both.get(1).address() + " have the same name")
              .atKey(both.get(1).declaration())
              .also(both.get(0).body())
              .fixBy("Choose another name for one of them."));
    }
  }

  private Optional<Diagnostic> foreign(Subject subject, Observed namesake) {
    Address address = subject.address();
    String bind = "`sheaf deployment bind " + address + " " + namesake.id() + "`";
    Optional<OwnerMark> mark = OwnerMark.parse(namesake.mark());
    if (mark.filter(subject.owner()::sameButForRoot).isPresent()) {
      if (allowDuplicates && !subject.needsFreeName()) {
        return Optional.empty();
      }
      return Optional.of(
          Diagnostic.error(
                  "plan.other-root",
                  address + " is already deployed under another root path, as " + namesake.id())
              .because(
                  "The root path changes with the user who deploys, unless the target sets it. Deploying here would make a second copy.")
              .fixBy(
                  "Deploy with the earlier root path, or take the object over with "
                      + bind
                      + (subject.needsFreeName() ? "." : ", or pass --allow-duplicates.")));
    }
    String whose =
        mark.isPresent() ? "it belongs to another deployment" : "this deployment does not own it";
    if (subject.needsFreeName()) {
      return Optional.of(
          Diagnostic.error(
                  "plan.name-taken", "the name of " + address + " is taken by " + namesake.id())
              .because("It exists, and " + whose + ".")
              .fixBy("Choose another name, or adopt it with " + bind + "."));
    }
    return mark.isPresent()
        ? Optional.empty()
        : Optional.of(
            Diagnostic.warning(
                    "plan.namesake",
                    address
                        + " will be created beside "
                        + namesake.id()
                        + ", which has the same name")
                .because("Sheaf never adopts an object that lacks its owner mark.")
                .fixBy("To manage that one instead, run " + bind + "."));
  }
}
