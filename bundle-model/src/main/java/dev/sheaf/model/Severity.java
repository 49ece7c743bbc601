package dev.sheaf.model;

/** How much a diagnostic matters. */
public enum Severity {
  /** Stops the command. */
  ERROR,
  /** Fails {@code validate --strict}. */
  WARNING,
  /** Never fails anything. */
  NOTE
}
