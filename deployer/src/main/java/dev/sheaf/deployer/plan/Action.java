package dev.sheaf.deployer.plan;

/** What a deploy does about one address. */
public enum Action {
  SKIP,
  /** Only the state changes. */
  RECORD,
  /** The state drops it, and the platform is left as it is. */
  FORGET,
  UPDATE,
  /** An update that changes the id. */
  RENAME,
  CREATE,
  RECREATE,
  DELETE;

  /** Whether the object that is there now stops existing. */
  public boolean destroys() {
    return this == RECREATE || this == DELETE;
  }

  /** Whether the object's id is only known afterwards. */
  public boolean givesNewId() {
    return this == CREATE || this == RECREATE || this == RENAME;
  }
}
