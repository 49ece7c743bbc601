package dev.sheaf.compiler.load;

import dev.sheaf.model.CommaList;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the arguments of {@code --var}. */
final class VarFlags {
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
      Optional<List<Map.Entry<String, String>>> pairs = CommaList.pairs(flag);
      if (pairs.isEmpty()) {
        out.add(
            Diagnostic.error("variable.flag", "an argument of --var has no name and equals sign")
                .fixBy("write --var name=value"));
      }
      String after = "";
      for (Map.Entry<String, String> pair : pairs.orElse(List.of())) {
        all.add(new Assignment(pair.getKey(), pair.getValue(), after));
        after = pair.getKey();
      }
    }
    return all;
  }
}
