package dev.sheaf.model;

/**
 * A stretch of one line in a source file.
 *
 * @param file relative to the bundle root, with forward slashes
 * @param line counted from 1
 * @param column counted from 1, in code points
 * @param length in code points; it may reach past the end of the line
 */
public record Span(String file, int line, int column, int length) {
  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
