package dev.sheaf.model.deploy;

import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.compile.Account;
import dev.sheaf.model.compile.ResolvedBundle;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A signed-in platform. It is used from many threads at once. */
public interface Connection extends Account {
  /** The server, such as {@code https://example.cloud.databricks.com}. */
  String origin();

  ResourceClient client(Address address);

  /** Where a person can look at an object. */
  Optional<String> url(Address address, String id);

  /** The bundle's own space on the platform. */
  Site site(CompiledBundle bundle);

  /** What starts runs of this kind, if it has any. */
  Optional<Runner> runner(String kind);

  /**
   * An existing object as a bundle would declare it.
   *
   * @param sourceFolder if present, its code is downloaded too, and referred to in this folder
   */
  Exported export(String kind, String id, Optional<String> sourceFolder);

  /** The variables that let a child process act as the same user. */
  Map<String, String> childEnvironment();

  /** The problems in a bundle that only the account can reveal. It writes nothing. */
  List<Diagnostic> check(ResolvedBundle bundle);
}
