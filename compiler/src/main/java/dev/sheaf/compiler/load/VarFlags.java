package dev.sheaf.compiler.load;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the arguments of {@code --var}. */
final class VarFlags {
  /** A field of a CSV line: in quotes, where a doubled quote is one, or up to the next comma. */
  private static final Pattern FIELD =
      Pattern.compile("\\G(?:^|,)(?:\"((?:[^\"]++|\"\")*+)\"(?=,|\\z)|([^,]*+))");

  /**
   * One assignment.
   *
   * @param after the name assigned just before it in the same argument; may be empty
   */
  record Assignment(String name, String value, String after) {}

  private VarFlags() {}

  static List<Assignment> parse(List<String> flags, Diagnostics out) {
    List<Assignment> all = new ArrayList<>();
    for (String flag : flags) {
      Assignment open = null;
      for (Matcher found = FIELD.matcher(flag); found.find(); ) {
        String field =
            found.group(1) == null ? found.group(2) : found.group(1).replace("\"\"", "\"");
        int equals = field.indexOf('=');
        if (equals > 0) {
          String after = open == null ? "" : open.name;
          open = new Assignment(field.substring(0, equals), field.substring(equals + 1), after);
          all.add(open);
        } else if (open != null) {
          open = new Assignment(open.name, open.value + "," + field, open.after);
          all.set(all.size() - 1, open);
        } else {
          out.add(
              Diagnostic.error("variable.flag", "an argument of --var has no name and equals sign")
                  .fixBy("write --var name=value"));
          break;
        }
      }
    }
    return all;
  }
}
