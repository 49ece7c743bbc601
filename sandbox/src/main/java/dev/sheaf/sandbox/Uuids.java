package dev.sheaf.sandbox;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Ids that are a function of their seed, so that a rehearsal repeats exactly. */
public final class Uuids {
  private Uuids() {}

  public static String of(String seed) {
    return UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8)).toString();
  }
}
