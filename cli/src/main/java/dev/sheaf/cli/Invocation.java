package dev.sheaf.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A command line, taken apart. Options may stand before or after the command's words.
 *
 * @param command its words, without {@code bundle}; empty text if there are none
 * @param options the options and positional arguments, in order
 * @param passed what follows {@code --}, which is not ours to read
 */
record Invocation(String command, List<String> options, List<String> passed) {
  /** The options whose value could be taken for the command. */
  private static final Set<String> TAKE_A_VALUE =
      Set.of(
          "-C",
          "-t",
          "--target",
          "-e",
          "--environment",
          "-p",
          "--profile",
          "--var",
          "-o",
          "--output",
          "--log-level",
          "--log-file",
          "--log-format",
          "--select",
          "-c",
          "--cluster-id",
          "--compute-id",
          "--plan",
          "--lock-timeout",
          "--diagnostics",
          "--key",
          "--name",
          "--set",
          "--config-file",
          "--output-dir",
          "--params",
          "--only");

  static Invocation of(List<String> args, Set<String> commands) {
    int end = args.contains("--") ? args.indexOf("--") : args.size();
    List<String> options = new ArrayList<>();
    String command = "";
    boolean complete = false;
    for (int i = 0; i < end; i++) {
      String arg = args.get(i);
      if (complete || arg.startsWith("-")) {
        options.add(arg);
        if (TAKE_A_VALUE.contains(arg) && i + 1 < end) {
          options.add(args.get(++i));
        }
      } else if (command.isEmpty() && arg.equals("help") && i + 1 < end) {
        options.add("--help");
      } else if (!command.isEmpty() || !arg.equals("bundle")) {
        String words = (command + " " + arg).strip();
        complete = commands.stream().noneMatch(name -> name.startsWith(words + " "));
        command = words;
      }
    }
    return new Invocation(
        command, options, args.subList(Math.min(end + 1, args.size()), args.size()));
  }
}
