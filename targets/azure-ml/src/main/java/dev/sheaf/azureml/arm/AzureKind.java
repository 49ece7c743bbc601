package dev.sheaf.azureml.arm;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.compile.KindRule;
import dev.sheaf.model.deploy.Write;
import dev.sheaf.model.kind.Inspector;
import dev.sheaf.model.kind.NativeKind;
import java.util.List;
import java.util.regex.Pattern;

/** A kind in a workspace. */
public interface AzureKind extends NativeKind<Arm> {
  /** How presets name and tag every kind. */
  List<KindRule> NAMING =
      List.of(
          new KindRule.Prefixed("name", KindRule.Prefixed.Style.HYPHENATED),
          new KindRule.Tagged("tags", false, KindRule.Tagged.Alphabet.ANY));

  /**
   * The RBAC actions that a write needs, after {@code
   * Microsoft.MachineLearningServices/workspaces/}.
   */
  List<String> actions(Write write);

  /** What else would make a write fail. */
  default List<Diagnostic> obstacles(Arm arm, Write write) {
    return List.of();
  }

  /**
   * Checks the number of tags.
   *
   * @param most what Azure takes, less one for the owner mark
   */
  static void checkTags(Inspector resource, int most) {
    resource
        .at()
        .get("tags")
        .filter(tags -> tags.value().fieldsAt().size() > most)
        .ifPresent(
            tags ->
                resource.error(
                    tags,
                    "there are more than " + most + " tags",
                    "remove some: Azure takes " + (most + 1) + ", and one is the owner mark"));
  }

  static void checkAssetName(Inspector resource) {
    resource.name(
        "name",
        Pattern.compile("[a-zA-Z0-9][\\w-]*"),
        255,
        "use letters, digits, hyphens and underscores, starting with a letter or a digit");
  }
}
