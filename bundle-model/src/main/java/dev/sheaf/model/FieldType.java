package dev.sheaf.model;

/** What the schema takes at some place in a bundle. */
public enum FieldType {
  STRING,
  INTEGER,
  NUMBER,
  BOOLEAN,
  LIST,
  OBJECT,
  ANY
}
