package dev.sheaf.azureml.arm;

import dev.sheaf.model.deploy.Write;
import dev.sheaf.model.kind.NativeKind;
import java.util.List;

/** A kind in a workspace. */
public interface AzureKind extends NativeKind<Arm> {
  /**
   * The RBAC actions that a write needs, after {@code
   * Microsoft.MachineLearningServices/workspaces/}.
   */
  List<String> actions(Write write);
}
