package dev.sheaf.model.kind;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Query;
import dev.sheaf.model.Reference;
import dev.sheaf.model.Value;
import java.util.List;

/** Checks a platform's block of settings at the moment of signing in. */
public final class SignInSettings {
  private SignInSettings() {}

  /** An error for each setting that still holds a reference. */
  public static List<Diagnostic> unresolved(Value.Obj bundle, String block) {
    return Query.find(bundle, block + ".*").stream()
        .filter(setting -> Reference.pendingIn(setting.value()))
        .map(
            setting ->
                Diagnostic.error(
                        "workspace.sign-in", setting.path() + " is not known before signing in")
                    .fixBy("write the value out, or use a plain variable")
                    .at(setting))
        .toList();
  }
}
