package dev.sheaf.azureml.triggers;

import dev.sheaf.model.kind.DataTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Azure takes only Windows names of time zones. */
public final class WindowsZones {
  private static final Map<String, String> NAMES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    for (List<String> row :
        DataTable.read(WindowsZones.class, "/dev/sheaf/azureml/windows-zones.txt")) {
      NAMES.put(row.get(0), row.get(0));
      Stream.of(row.get(1).split(" ")).forEach(id -> NAMES.putIfAbsent(id, row.get(0)));
    }
  }

  private WindowsZones() {}

  /** The Windows name for an IANA id or a Windows name. */
  public static Optional<String> of(String id) {
    return Optional.ofNullable(NAMES.get(id));
  }

  static Set<String> known() {
    return NAMES.keySet();
  }
}
