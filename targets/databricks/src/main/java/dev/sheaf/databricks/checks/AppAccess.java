package dev.sheaf.databricks.checks;

import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Diagnostics;
import dev.sheaf.model.Json;
import dev.sheaf.model.Match;
import dev.sheaf.model.Query;
import dev.sheaf.model.Reference;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Check;
import java.util.List;
import java.util.Optional;

/**
 * Databricks gives an app's service principal access to the app's resources, and a deploy of an
 * exact list of permissions takes it away again.
 */
final class AppAccess implements Check {
  /**
   * What an app can use.
   *
   * @param field the part of an app's resource that names it
   * @param list the field of the used resource that holds its access
   */
  private record Use(String field, String kind, String list) {}

  private static final List<Use> USES =
      List.of(
          new Use("job.id", "jobs", "permissions"),
          new Use("sql_warehouse.id", "sql_warehouses", "permissions"),
          new Use("serving_endpoint.name", "model_serving_endpoints", "permissions"),
          new Use("secret.scope", "secret_scopes", "permissions"),
          new Use("experiment.experiment_id", "experiments", "permissions"),
          new Use("genie_space.space_id", "genie_spaces", "permissions"),
          new Use("database.instance_name", "database_instances", "permissions"),
          new Use("uc_securable.securable_full_name", "volumes", "grants"));

  @Override
  public void run(Value.Obj bundle, Diagnostics out) {
    for (Match app : Query.find(bundle, "resources.apps.*")) {
      String principal = "${" + app.path() + ".service_principal_client_id}";
      for (Use use : USES) {
        for (Match named : app.find("resources[*]." + use.field)) {
          bundle
              .fieldsAt("resources", use.kind)
              .forEach(
                  (key, used) -> {
                    Address address = new Address(use.kind, key);
                    List<Value> access = used.itemsAt(use.list);
                    if (names(named, address, used)
                        && !access.isEmpty()
                        && access.stream()
                            .noneMatch(entry -> Json.of(entry).toString().contains(principal))) {
                      out.add(
                          Diagnostic.warning(
                                  "app.access",
                                  "a deploy revokes the access of "
                                      + Address.of(app.path())
                                      + " to "
                                      + address)
                              .at(named)
                              .also(used)
                              .because(
                                  "Its "
                                      + use.list
                                      + " are an exact list, and lack the app's service principal.")
                              .fixBy("Add an entry for " + principal + " to them."));
                    }
                  });
        }
      }
    }
  }

  private static boolean names(Match named, Address address, Value used) {
    return Reference.in(named.text()).stream()
            .anyMatch(reference -> reference.path().startsWith(address.path()))
        || used.textAt("name").equals(Optional.of(named.text()));
  }
}
