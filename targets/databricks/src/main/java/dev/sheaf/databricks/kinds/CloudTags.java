package dev.sheaf.databricks.kinds;

import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Trees;
import java.util.regex.Pattern;

/** Respells tags that end up on cloud machines, by the rules of the workspace's cloud. */
public final class CloudTags {
  private static final Pattern AWS = Pattern.compile("[^\\w +\\-=.:/@]");
  private static final Pattern AZURE_KEY = Pattern.compile("[^\\x00-\\xFF]|[<>*&%;\\\\/+?]");
  private static final Pattern AZURE_VALUE = Pattern.compile("[^\\x00-\\xFF]");
  private static final Pattern GCP = Pattern.compile("[^\\w.-]");

  private CloudTags() {}

  /** A host that the bundle does not name counts as AWS, whose tags are also good on Azure. */
  public static String spell(String text, boolean isKey, Value.Obj bundle) {
    String host = Trees.text(bundle, "workspace", "host");
    Pattern forbidden = AWS;
    if (host.contains(".azuredatabricks.") || host.contains(".databricks.azure.")) {
      forbidden = isKey ? AZURE_KEY : AZURE_VALUE;
    } else if (host.contains(".gcp.databricks.")) {
      forbidden = GCP;
    }
    return forbidden.matcher(text).replaceAll("_");
  }
}
