package dev.sheaf.deployer.state;

/** Stands before every write of a deploy. */
public interface Guard extends AutoCloseable {
  /** For a target whose lock is turned off. */
  Guard NONE =
      new Guard() {
        @Override
        public void confirm() {}

        @Override
        public boolean exclusive() {
          return false;
        }

        @Override
        public void stopRenewing() {}

        @Override
        public void whileHeld(Runnable removal) {
          removal.run();
        }

        @Override
        public void close() {}
      };

  /** Fails unless the right to write is still ours. */
  void confirm();

  /**
   * Does what may take the lock away with it. Once that is no longer ours, nothing is sent again.
   */
  void whileHeld(Runnable removal);

  /** Whether it keeps other deployers out. */
  boolean exclusive();

  /** Lets the lock be deleted along with its folder, and not come back. */
  void stopRenewing();

  @Override
  void close();
}
