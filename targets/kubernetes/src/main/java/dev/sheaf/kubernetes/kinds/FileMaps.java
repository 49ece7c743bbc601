package dev.sheaf.kubernetes.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.kubernetes.api.Type;
import dev.sheaf.model.Sha256;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Limits;
import dev.sheaf.model.deploy.Body;
import dev.sheaf.model.kind.Inspector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A job's small files, which reach its containers in a ConfigMap. */
public final class FileMaps {
  public static final String FOLDER = "/opt/sheaf";

  public static final String CLONE = "/opt/sheaf-git";

  /** Below the mebibyte that a ConfigMap holds. */
  public static final int MOST_BYTES = 900_000;

  static final String VOLUME = "sheaf-files";
  private static final Pattern PATH = Pattern.compile("(?!/|\\.\\.|.*/\\.\\.(/|$)).*[^/]");
  private static final Map<String, String> SECTIONS =
      new TreeMap<>(Map.of("files", "data", "binary_files", "binaryData"));

  private FileMaps() {}

  static void check(Inspector job) {
    SECTIONS
        .keySet()
        .forEach(
            field -> job.keys(field, PATH, "write a relative path that stays inside " + FOLDER));
    job.form(
        "binary_files.*", Pattern.compile("[A-Za-z0-9+/]*={0,2}"), "write the content in base64");
    long bytes =
        job.at().find("files.*").stream()
                .mapToLong(file -> file.text().getBytes(UTF_8).length)
                .sum()
            + job.at().find("binary_files.*").stream()
                .mapToLong(file -> file.text().length() * 3L / 4)
                .sum();
    if (bytes > MOST_BYTES) {
      job.error(
          job.at(),
          "the files hold more than " + Limits.shown(MOST_BYTES) + " bytes",
          "put them in the image, or on a volume");
    }
  }

  static Optional<Value.Obj> volume(Value.Obj job) {
    List<Value> items =
        SECTIONS.keySet().stream()
            .flatMap(field -> job.get(field).stream())
            .flatMap(
                files ->
                    Body.entries(
                        files,
                        (path, content) ->
                            Body.from(files).set("key", keyOf(path)).set("path", path).build())
                        .stream())
            .toList();
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Body.from(job)
                .set("name", VOLUME)
                .text("configMap.name", "name", name -> name + suffix(job))
                .set("configMap.items", items)
                .build());
  }

  static Optional<Value.Obj> configMap(Value.Obj job, Value.Obj bundle) {
    Body map =
        KubernetesKind.manifest(Type.CONFIG_MAP, job, bundle)
            .text("metadata.name", "name", name -> name + suffix(job));
    SECTIONS.forEach(
        (field, section) ->
            job.fieldsAt(field).forEach((path, content) -> map.put(section, keyOf(path), content)));
    return volume(job).map(unused -> map.build());
  }

  /** A job and a workflow may share a name. */
  private static String suffix(Value job) {
    return job.has("tasks") ? ".workflow-files" : "-files";
  }

  /** A key has no slash, and few other signs. */
  private static String keyOf(String path) {
    String plain = path.replaceAll("[^\\w.-]", "_");
    return plain.equals(path) && path.length() <= 200
        ? path
        : Sha256.of(path).substring(0, 6)
            + "_"
            + plain.substring(Math.max(0, plain.length() - 200));
  }
}
