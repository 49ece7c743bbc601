package dev.sheaf.cli;

import dev.sheaf.cli.console.Host;
import dev.sheaf.deployer.calls.Backoff;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs the common commands in the current folder, which the launcher makes for the purpose, so that
 * it can archive the classes that they load. It has no environment, and talks only to the sandbox.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "--help",
          "init portable --output-dir portable",
          "init kubeflow --output-dir kubeflow",
          "init ai-runtime --output-dir ai-runtime",
          "-C portable validate --all-targets",
          "-C portable compile",
          "-C portable deploy --sandbox -t azure",
          "-C portable deploy --sandbox -t runai",
          "-C kubeflow validate",
          "-C kubeflow deploy --sandbox",
          "-C kubeflow plan --sandbox",
          "-C ai-runtime validate",
          "-C ai-runtime plan --sandbox",
          "-C ai-runtime deploy --sandbox",
          "-C ai-runtime summary --sandbox");

  private Rehearsal() {}

  public static void main(String[] args) {
    if (!run(Path.of("").toAbsolutePath())) {
      System.exit(1);
    }
    Main.main(new String[] {"--version"});
  }

  static boolean run(Path folder) {
    Host host =
        new Host(
            folder,
            Map.of("HOME", folder.toString()),
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            System.err,
            Set.of(),
            false,
            Clock.systemUTC(),
            Backoff::sleep);
    // With a repository around them, the commands read it as they would a user's.
    try {
      Files.createDirectories(folder.resolve(".git/objects"));
      Files.createDirectories(folder.resolve(".git/refs"));
      Files.writeString(folder.resolve(".git/HEAD"), "ref: refs/heads/main\n");
      Files.writeString(folder.resolve(".git/config"), "[core]\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return COMMANDS.stream().allMatch(command -> Cli.run(List.of(command.split(" ")), host) == 0);
  }
}
