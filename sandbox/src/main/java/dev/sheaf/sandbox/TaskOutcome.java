package dev.sheaf.sandbox;

/** How a task ends. The sandbox runs no code, so its caller decides. */
public sealed interface TaskOutcome {
  record Success() implements TaskOutcome {}

  record Failure(String error, String trace) implements TaskOutcome {}

  record NeverEnds() implements TaskOutcome {}

  static TaskOutcome success() {
    return new Success();
  }

  static TaskOutcome failure(String error, String trace) {
    return new Failure(error, trace);
  }

  /** The task runs until it is cancelled. */
  static TaskOutcome neverEnds() {
    return new NeverEnds();
  }
}
