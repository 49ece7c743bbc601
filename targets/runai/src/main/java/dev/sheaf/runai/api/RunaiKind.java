package dev.sheaf.runai.api;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.deploy.Write;
import dev.sheaf.model.kind.NativeKind;
import java.util.List;

/** A kind in a project. */
public interface RunaiKind extends NativeKind<ControlPlane> {
  int LONGEST_NAME = 50;

  /** What would make a write fail. */
  default List<Diagnostic> obstacles(ControlPlane api, Write write) {
    return List.of();
  }
}
