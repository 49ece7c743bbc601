package dev.sheaf.databricks.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Sha256;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.compile.ContentDigest;
import dev.sheaf.model.compile.SourceFiles;
import dev.sheaf.model.compile.Wheels;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Copies a wheel under a version that follows its content, because a running cluster does not
 * install the same version twice.
 */
final class DynamicVersion {
  private static final String INFO = ".dist-info";
  private static final int DIGEST_LENGTH = 12;

  private DynamicVersion() {}

  /** Writes the copy into {@code folder}, and gives its path. */
  static Path copy(Path wheel, Path folder) throws IOException {
    Wheels.Name name =
        Wheels.name(wheel)
            .orElseThrow(() -> notAWheel(wheel, "its name is not NAME-VERSION-TAGS.whl"));
    // The letter keeps pip from reading the label as a number and dropping its leading zeros.
    String version =
        name.version().split("\\+")[0]
            + "+h"
            + ContentDigest.of(SourceFiles.DISK, wheel).substring(0, DIGEST_LENGTH);
    Path copy = folder.resolve(name.distribution() + "-" + version + name.tags());
    Files.copy(wheel, copy, StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      restamp(wheel, zip.getPath("/"), version);
    } catch (ZipException | ProviderNotFoundException e) {
      throw notAWheel(wheel, "it is not a zip archive");
    }
    ZipModes.markRegularFiles(copy);
    return copy;
  }

  private static void restamp(Path wheel, Path root, String version) throws IOException {
    List<Path> infos;
    try (Stream<Path> top = Files.list(root)) {
      infos = top.filter(entry -> entry.toString().endsWith(INFO)).toList();
    }
    if (infos.size() != 1
        || !Files.exists(infos.get(0).resolve("METADATA"))
        || !Files.exists(infos.get(0).resolve("RECORD"))) {
      throw notAWheel(wheel, "it lacks one " + INFO + " directory with METADATA and RECORD");
    }
    String info = infos.get(0).getFileName().toString();
    String before = info.substring(0, info.length() - INFO.length());
    String after = before.substring(0, before.lastIndexOf('-') + 1) + version;
    for (String suffix : List.of(INFO, ".data")) {
      move(root.resolve(before + suffix), root.resolve(after + suffix));
    }
    Path metadata = root.resolve(after + INFO).resolve("METADATA");
    byte[] stamped =
        Files.readString(metadata)
            .replaceFirst("(?m)^Version:.*", Matcher.quoteReplacement("Version: " + version))
            .getBytes(UTF_8);
    Files.write(metadata, stamped);
    Path record = metadata.resolveSibling("RECORD");
    String name = after + INFO + "/METADATA,";
    Files.writeString(
        record,
        Files.readString(record)
            .lines()
            .map(line -> line.replace(before + INFO + "/", after + INFO + "/"))
            .map(line -> line.replace(before + ".data/", after + ".data/"))
            .map(line -> line.startsWith(name) ? name + hashAndSize(stamped) : line)
            .collect(Collectors.joining("\n", "", "\n")));
  }

  private static void move(Path from, Path to) throws IOException {
    if (from.equals(to) || !Files.exists(from)) {
      return;
    }
    List<Path> deepestFirst;
    try (Stream<Path> tree = Files.walk(from)) {
      deepestFirst = tree.sorted(Comparator.reverseOrder()).toList();
    }
    for (Path entry : deepestFirst) {
      if (Files.isDirectory(entry)) {
        Files.deleteIfExists(entry);
      } else {
        Path moved = to.resolve(from.relativize(entry));
        Files.createDirectories(Objects.requireNonNull(moved.getParent()));
        Files.move(entry, moved);
      }
    }
  }

  private static String hashAndSize(byte[] content) {
    byte[] hash = HexFormat.of().parseHex(Sha256.of(content));
    return "sha256="
        + Base64.getUrlEncoder().withoutPadding().encodeToString(hash)
        + ","
        + content.length;
  }

  private static SheafException notAWheel(Path wheel, String reason) {
    return new SheafException(
        Diagnostic.error(
            "artifact.not-a-wheel",
            "cannot give " + wheel.getFileName() + " a dynamic version: " + reason));
  }
}
