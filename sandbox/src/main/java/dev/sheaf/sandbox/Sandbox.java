package dev.sheaf.sandbox;

/** A running imitation of one platform. */
public interface Sandbox extends AutoCloseable {
  SandboxServer server();

  /** The only bearer token that the sandbox accepts. */
  String token();

  /** Makes a variable's lookup succeed, on a platform that has lookups. */
  default void assumeExists(String lookupType, String name) {}

  @Override
  void close();
}
