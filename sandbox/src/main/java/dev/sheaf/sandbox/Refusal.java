package dev.sheaf.sandbox;

/** A request that the platform turns down. Throwing one undoes all that the request has written. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String code;
  private final String reason;

  public Refusal(int status, String code, String reason) {
    super(reason, null, false, false);
    this.status = status;
    this.code = code;
    this.reason = reason;
  }

  public static Refusal invalid(String reason) {
    return new Refusal(400, "INVALID_PARAMETER_VALUE", reason);
  }

  /** Refuses the request as invalid unless the condition holds. */
  public static void unless(boolean condition, String reason) {
    if (!condition) {
      throw invalid(reason);
    }
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  public String reason() {
    return reason;
  }
}
