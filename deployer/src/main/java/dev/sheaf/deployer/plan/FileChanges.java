package dev.sheaf.deployer.plan;

import dev.sheaf.deployer.calls.Workers;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.compile.Upload;
import dev.sheaf.model.deploy.FileStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a deploy does to files.
 *
 * @param obstacles old files that stand where a new one goes, deleted before the uploads
 * @param leftovers other old files, deleted only when every resource has moved on from them
 */
public record FileChanges(
    List<Upload> uploads,
    Map<String, Upload.Role> obstacles,
    Map<String, Upload.Role> leftovers,
    int unchanged) {
  static final FileChanges NONE = new FileChanges(List.of(), Map.of(), Map.of(), 0);

  /**
   * Compares the bundle's files with those that were uploaded, and checks that these still exist.
   *
   * @param prunable whether old files of a role may go
   */
  static FileChanges of(
      List<Upload> wanted, State state, FileStore store, Predicate<Upload.Role> prunable) {
    Map<Boolean, List<Upload>> byCurrency =
        wanted.stream()
            .collect(
                Collectors.partitioningBy(
                    upload ->
                        new State.StoredFile(upload.digest(), upload.role())
                            .equals(state.files().get(upload.path()))));
    List<Upload> uploads = new CopyOnWriteArrayList<>(byCurrency.getOrDefault(false, List.of()));
    Workers.forEach(
        byCurrency.getOrDefault(true, List.of()).stream()
            .collect(Collectors.groupingBy(upload -> folderOf(upload.path())))
            .entrySet(),
        folder -> uploads.addAll(store.missing(folder.getKey(), folder.getValue())));

    Map<String, Upload.Role> roles = new HashMap<>();
    TreeSet<String> taken = new TreeSet<>();
    for (Upload upload : wanted) {
      roles.put(upload.path(), upload.role());
      taken.add(upload.role().storedPath(upload.path()));
    }
    Map<String, Upload.Role> obstacles = new TreeMap<>();
    Map<String, Upload.Role> leftovers = new TreeMap<>();
    state
        .files()
        .forEach(
            (path, old) -> {
              if (old.role() == roles.get(path)) {
                return;
              }
              if (roles.containsKey(path) || clashes(old.role().storedPath(path), taken)) {
                obstacles.put(path, old.role());
              } else {
                leftovers.put(path, old.role());
              }
            });
    Set.copyOf(leftovers.values()).stream()
        .filter(prunable.negate())
        .forEach(kept -> leftovers.values().removeIf(kept::equals));
    return new FileChanges(
        uploads.stream().sorted(Comparator.comparing(Upload::path)).toList(),
        obstacles,
        leftovers,
        wanted.size() - uploads.size());
  }

  public boolean isEmpty() {
    return uploads.isEmpty() && obstacles.isEmpty() && leftovers.isEmpty();
  }

  /** Every path that is deleted, in order. */
  public List<String> deletions() {
    return Stream.concat(obstacles.keySet().stream(), leftovers.keySet().stream())
        .sorted()
        .toList();
  }

  private static boolean clashes(String name, TreeSet<String> taken) {
    String next = taken.ceiling(name + "/");
    return (next != null && next.startsWith(name + "/"))
        || Stream.iterate(name, path -> !path.isEmpty(), FileChanges::folderOf)
            .anyMatch(taken::contains);
  }

  private static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
