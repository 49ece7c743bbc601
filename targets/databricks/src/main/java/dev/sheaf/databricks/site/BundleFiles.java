package dev.sheaf.databricks.site;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.compile.Upload;
import dev.sheaf.model.deploy.ApiException;
import dev.sheaf.model.deploy.FileStore;
import java.util.List;
import java.util.Map;

/** The bundle's own files and libraries in the workspace. */
record BundleFiles(RemoteFiles files, String filePath) implements FileStore {
  @Override
  public void upload(Upload upload) {
    try {
      files.upload(upload, upload.path());
    } catch (ApiException e) {
      Diagnostic cause = e.diagnostics().get(0);
      throw new SheafException(
          Diagnostic.error(cause.code(), "cannot upload " + upload.path() + ": " + cause.summary())
              .because(cause.why())
              .fixBy(cause.fix()));
    }
  }

  @Override
  public void delete(String path, Upload.Role role) {
    files.delete(role.storedPath(path));
    // An empty folder would stand in the way of a later file of its name, and imports in Python.
    for (String folder = RemoteFiles.folderOf(path);
        folder.startsWith(filePath + "/") && files.sizes(folder).isEmpty();
        folder = RemoteFiles.folderOf(folder)) {
      files.delete(folder);
    }
  }

  @Override
  public List<Upload> missing(String folder, List<Upload> uploads) {
    Map<String, Long> sizes = files.sizes(folder);
    return uploads.stream()
        .filter(
            upload -> {
              Long size =
                  sizes.get(upload.role().storedPath(upload.path()).substring(folder.length() + 1));
              // A rebuilt library counts as the same although its bytes differ.
              return size == null
                  || (size >= 0
                      && upload.role() == Upload.Role.FILE
                      && size != upload.file().toFile().length());
            })
        .toList();
  }
}
