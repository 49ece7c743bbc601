package dev.sheaf.cli.support;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that deploy one checkout to one workspace. */
public abstract class WorkspaceTest {
  /** The root path of {@link #jobs}. */
  protected static final String ROOT = "/Workspace/Users/" + Cloud.USER + "/.bundle/tide/default";

  @TempDir protected Path scratch;
  protected Cloud cloud;
  protected Checkout checkout;

  @BeforeEach
  void start() {
    cloud = new Cloud();
    checkout = new Checkout(scratch.resolve("checkout"), cloud);
  }

  @AfterEach
  void stop() {
    cloud.close();
  }

  /** Makes the bundle one with these jobs, whose first line is line 5. */
  protected Checkout jobs(String yaml) {
    return checkout.bundle("bundle:\n  name: tide\nresources:\n  jobs:\n" + yaml.indent(4));
  }

  /** Another machine with the same bundle. */
  protected Checkout another(String name) {
    return new Checkout(scratch.resolve(name), cloud).copy(checkout.directory());
  }
}
