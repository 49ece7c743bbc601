package dev.sheaf.model.portable;

import dev.sheaf.model.Value;
import java.util.Optional;

/**
 * Turns portable resources into one platform's own. What it cannot keep, it reports at the user's
 * line.
 */
public interface Lowerer {
  /** A resource of one of the platform's kinds, as a user could have written it. */
  record Lowered(String kind, Value.Obj body) {}

  /** The platform's name in messages. */
  String title();

  /** Empty if it is refused. */
  Optional<Lowered> job(PortableJob job);

  /**
   * The lowered job with its code. This is asked again after a build, which may have written files.
   */
  default Value.Obj withCode(Value.Obj lowered, PortableJob job) {
    return lowered;
  }

  Optional<Lowered> workstation(Portable workstation);
}
