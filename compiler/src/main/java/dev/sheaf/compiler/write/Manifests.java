package dev.sheaf.compiler.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.compiler.lower.CompiledJson;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Diagnostics;
import dev.sheaf.model.Json;
import dev.sheaf.model.Match;
import dev.sheaf.model.Platform;
import dev.sheaf.model.Query;
import dev.sheaf.model.Value;
import dev.sheaf.model.compile.Trees;
import dev.sheaf.model.compile.User;
import dev.sheaf.model.compile.UserNames;
import dev.sheaf.model.deploy.CompiledBundle;
import dev.sheaf.model.deploy.Resource;
import dev.sheaf.model.deploy.Service;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The output of {@code compile -o yaml}: the Kubernetes objects, for kubectl or Argo CD to apply.
 */
public final class Manifests {
  private Manifests() {}

  /** What the manifests cannot hold is reported as warnings. */
  public static String of(CompiledBundle bundle, List<Platform> platforms, Diagnostics out) {
    Map<String, Service> services =
        platforms.stream().collect(Collectors.toMap(Platform::name, Platform::service));
    StringBuilder text = new StringBuilder();
    for (Resource resource : bundle.resources()) {
      Service service = Objects.requireNonNull(services.get(resource.platform()));
      List<ObjectNode> manifests =
          service.manifests(CompiledJson.marked(bundle, resource, service));
      manifests.forEach(
          manifest -> text.append("---\n").append(YamlText.of(Json.sorted(manifest))));
      if (manifests.isEmpty()) {
        out.add(
            Diagnostic.warning(
                    "compile.left-out",
                    resource.address().resource() + " is not a Kubernetes object, and is left out")
                .atKey(resource.declaration()));
        continue;
      }
      Query.scalars(new Match(resource.address().path(), resource.payload())).stream()
          .filter(
              scalar ->
                  scalar.value().origin().secret() || scalar.value() instanceof Value.Deferred)
          .forEach(
              scalar ->
                  out.add(
                      Diagnostic.warning(
                              "compile.incomplete",
                              "the manifest of "
                                  + resource.address()
                                  + " lacks a value that is secret, or known only in a deploy")
                          .fixBy("Do not apply it as it is. Take secrets from env_from_secrets.")
                          .at(scalar)));
    }
    if (text.indexOf(UserNames.domainFriendlyName(User.PLACEHOLDER)) >= 0
        && Trees.text(bundle.tree(), "workspace", "current_user", "userName")
            .equals(User.PLACEHOLDER.userName())) {
      out.add(
          Diagnostic.warning(
                  "compile.incomplete",
                  "the manifests are named after a placeholder, and not after you")
              .fixBy(
                  "Set SHEAF_USER to your name on the cluster, or choose a target that is not in development mode."));
    }
    return text.toString();
  }
}
