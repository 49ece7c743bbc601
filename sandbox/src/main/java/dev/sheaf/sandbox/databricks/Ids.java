package dev.sheaf.sandbox.databricks;

import dev.sheaf.sandbox.Uuids;

/** The shapes of ids. Each is a function of its seed, so a rehearsal repeats exactly. */
final class Ids {
  private Ids() {}

  static long number(long seed) {
    return 700_000_000_000_000L + seed;
  }

  /** A number that {@link #number} never reaches. */
  static long hashedNumber(String seed) {
    return 800_000_000_000_000L + Long.parseLong(hex(seed, 11), 16);
  }

  static String uuid(String seed) {
    return Uuids.of(seed);
  }

  static String hex(String seed, int digits) {
    return uuid(seed).replace("-", "").substring(0, digits);
  }

  static String cluster(String seed) {
    return "0101-120000-" + hex(seed, 12);
  }

  static String pool(String seed) {
    return "0101-120000-pool-" + hex(seed, 12);
  }
}
