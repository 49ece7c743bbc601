package dev.sheaf.databricks.build;

import dev.sheaf.model.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Digests a wheel or jar by what it holds, since each build stamps its entries with the time. */
final class ArchiveDigest {
  private ArchiveDigest() {}

  static String of(Path file) throws IOException {
    SortedMap<String, String> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        // A wheel's RECORD only repeats the other entries, in an order that may vary.
        if (!entry.isDirectory() && !entry.getName().matches("[^/]+\\.dist-info/RECORD")) {
          try (InputStream content = zip.getInputStream(entry)) {
            entries.put(entry.getName(), Sha256.of(content));
          }
        }
      }
    } catch (ZipException notAnArchive) {
      return Sha256.of(file);
    }
    return Sha256.of(
        entries.entrySet().stream()
            .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
            .toArray(String[]::new));
  }
}
