package dev.sheaf.deployer.state;

import java.time.Duration;

/**
 * How to get the lock.
 *
 * @param holder who to name in it
 * @param force take it from whoever has it
 * @param timeout how long to wait for it
 */
public record LockPolicy(boolean enabled, String holder, boolean force, Duration timeout) {}
