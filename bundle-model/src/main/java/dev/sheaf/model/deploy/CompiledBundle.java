package dev.sheaf.model.deploy;

import dev.sheaf.model.Address;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.ResolvedBundle;
import java.util.List;

/**
 * One target of a bundle, as payloads.
 *
 * @param platform the target's own platform
 * @param root the folder or namespace that tells this deployment from others of the same target
 * @param resources in order of address
 */
public record CompiledBundle(
    String name,
    String target,
    String platform,
    String root,
    List<Resource> resources,
    ResolvedBundle resolved) {
  public OwnerMark markOf(Address address) {
    return OwnerMark.of(name, target, root, address);
  }

  public Value.Obj tree() {
    return resolved.tree();
  }
}
