package dev.sheaf.kubernetes.kinds;

import java.time.ZoneId;

/** The time zones that Kubernetes and Argo take. */
public final class Zones {
  private Zones() {}

  /** Java also knows offsets, abbreviations and System V names, which the server does not. */
  public static boolean isIana(String id) {
    return ZoneId.getAvailableZoneIds().contains(id) && !id.startsWith("SystemV/");
  }
}
