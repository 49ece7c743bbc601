package dev.sheaf.model.deploy;

import java.util.Optional;

/** A folder of small files that can create one without overwriting, but has no compare-and-swap. */
public interface Folder {
  String locationOf(String name);

  /** Empty only if there surely is no such file. */
  Optional<byte[]> read(String name);

  /** Writes the file unless it exists. */
  void offer(String name, byte[] content);

  void overwrite(String name, byte[] content);

  /** Deletes the file, if it exists. */
  void delete(String name);
}
