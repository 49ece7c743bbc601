package dev.sheaf.databricks.site;

import dev.sheaf.databricks.client.Api;
import dev.sheaf.databricks.client.Call;
import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Query;
import dev.sheaf.model.Reference;
import dev.sheaf.model.Sha256;
import dev.sheaf.model.deploy.CompiledBundle;
import dev.sheaf.model.deploy.FileStore;
import dev.sheaf.model.deploy.Folder;
import dev.sheaf.model.deploy.FolderStateStore;
import dev.sheaf.model.deploy.PeerState;
import dev.sheaf.model.deploy.Site;
import dev.sheaf.model.deploy.StateStore;
import dev.sheaf.model.http.Http;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folders of one deployment. */
public final class WorkspaceSite implements Site {
  /** Folders that hold much more than any one deployment, whatever a bundle calls its root. */
  private static final Pattern SHARED =
      Pattern.compile("/Workspace(/Shared|/Repos(/[^/]+)?|/Users(/[^/]+)?)?|");

  /** The state comes last, so that the lock in it is the last thing that a destroy removes. */
  private static final List<String> PATHS =
      List.of("root_path", "file_path", "artifact_path", "resource_path", "state_path");

  /** Under the root, the folder of one-off runs. */
  public static final String RUNS = "/runs";

  private final RemoteFiles files;
  private final CompiledBundle bundle;
  private final Folder state;
  private final FolderAccess access;

  public WorkspaceSite(Api api, CompiledBundle bundle) {
    this.files = new RemoteFiles(api);
    this.bundle = bundle;
    this.state = new WorkspaceFolder(files, path(bundle, "state_path"));
    this.access = new FolderAccess(files, bundle.tree().itemsAt("permissions"));
  }

  /** One of the bundle's workspace paths, with no slash at its end. */
  public static String path(CompiledBundle bundle, String name) {
    return Reference.unescape(bundle.tree().textAt("workspace", name).orElse(""))
        .replaceAll("/+", "/")
        .replaceFirst("/$", "");
  }

  public StateStore stateStore() {
    return new FolderStateStore(state);
  }

  @Override
  public FileStore files() {
    return new BundleFiles(files, path(bundle, "file_path"));
  }

  @Override
  public Optional<PeerState> peerState() {
    CliState cli = CliState.read(state);
    SyncedFiles synced = syncedFiles();
    return cli.exists() || synced.sequence() > 0
        ? Optional.of(
            new PeerState(
                "the Databricks CLI", revision(cli, synced), cli.resources(), synced.roles()))
        : Optional.empty();
  }

  @Override
  public String recordsDigest() {
    return Sha256.of(
        access.entries().toString(),
        String.join("\n", ownFolders()),
        bundle.name(),
        bundle.target());
  }

  @Override
  public List<Diagnostic> obstacles() {
    String artifacts = path(bundle, "artifact_path") + "/";
    if (bundle.resolved().uploads().stream()
        .noneMatch(upload -> upload.path().startsWith(artifacts))) {
      return List.of();
    }
    return Query.find(bundle.tree(), "resources.volumes.*.volume_path").stream()
        .filter(volume -> artifacts.startsWith(volume.text() + "/"))
        .filter(
            volume ->
                files
                    .api()
                    .find(
                        Call.get(
                            "2.1/unity-catalog/volumes/"
                                + Http.escape(
                                    volume
                                        .text()
                                        .substring("/Volumes/".length())
                                        .replace('/', '.'))))
                    .isEmpty())
        .map(
            volume ->
                Diagnostic.error(
                        "plan.artifact-volume",
                        "artifacts go to "
                            + Address.of(volume.path())
                            + ", which does not exist yet")
                    .at(Query.find(bundle.tree(), "workspace.artifact_path").get(0))
                    .because("They are uploaded before any resource is created.")
                    .fixBy("Deploy once without this artifact_path."))
        .toList();
  }

  @Override
  public void prepare() {
    ownFolders().forEach(access::grant);
  }

  @Override
  public String publish(
      Map<Address, PeerState.Known> deployed, Set<Address> dropped, boolean succeeded) {
    CliState cli = CliState.read(state).write(state, deployed, dropped);
    SyncedFiles synced = syncedFiles();
    if (succeeded) {
      synced = synced.write(state, bundle.resolved().uploads());
      Metadata.write(state, bundle, deployed);
    }
    return revision(cli, synced);
  }

  @Override
  public List<String> folders(Set<Address> destroyed) {
    boolean stillUsed =
        CliState.read(state).resources().keySet().stream()
            .anyMatch(address -> !destroyed.contains(address.resource()));
    if (stillUsed) {
      return List.of();
    }
    String root = path(bundle, "root_path");
    List<String> inside =
        Stream.concat(Stream.of(root + RUNS), PATHS.stream().map(name -> path(bundle, name)))
            .filter(path -> path.startsWith(root + "/") && !SHARED.matcher(path).matches())
            .distinct()
            .toList();
    // A root may hold other people's things too, such as other bundles' roots.
    Set<String> present = files.sizes(root).keySet();
    boolean alone =
        !SHARED.matcher(root).matches()
            && present.stream()
                .allMatch(
                    name ->
                        inside.stream()
                            .anyMatch(path -> (path + "/").startsWith(root + "/" + name + "/")));
    return alone
        ? List.of(root)
        : inside.stream()
            .filter(path -> present.contains(path.substring(root.length() + 1).split("/")[0]))
            .toList();
  }

  @Override
  public void remove(List<String> folders) {
    folders.forEach(files::deleteFolder);
  }

  /** The outermost folders among the bundle's paths, less any that are plainly not its alone. */
  private List<String> ownFolders() {
    List<String> paths =
        PATHS.stream()
            .map(name -> path(bundle, name))
            .filter(path -> !SHARED.matcher(path).matches())
            .distinct()
            .toList();
    return paths.stream()
        .filter(path -> paths.stream().noneMatch(outer -> path.startsWith(outer + "/")))
        .toList();
  }

  private SyncedFiles syncedFiles() {
    return SyncedFiles.read(state, path(bundle, "file_path"));
  }

  private static String revision(CliState cli, SyncedFiles synced) {
    return cli.revision() + ":" + synced.sequence();
  }
}
