package dev.sheaf.cli.session;

import dev.sheaf.compiler.BundleCompiler;
import dev.sheaf.deployer.calls.Workers;
import dev.sheaf.model.Platform;
import java.util.List;

/** The platforms on the class path and their compiler, made once for the process. */
public final class Installed {
  private Installed() {}

  private static final class Made {
    static final List<Platform> PLATFORMS = Platform.installed();
    static final BundleCompiler COMPILER = new BundleCompiler(PLATFORMS);
  }

  /** Starts making them on another core, while this one reads the command line. */
  public static void prepare() {
    Workers.DAEMONS.newThread(Installed::compiler).start();
  }

  static List<Platform> platforms() {
    return Made.PLATFORMS;
  }

  static BundleCompiler compiler() {
    return Made.COMPILER;
  }
}
