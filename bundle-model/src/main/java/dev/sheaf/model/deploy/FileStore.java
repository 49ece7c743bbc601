package dev.sheaf.model.deploy;

import dev.sheaf.model.compile.Upload;
import java.util.List;

/** Where a bundle's files go. */
public interface FileStore {
  /** Sends the file whole, making folders as needed. */
  void upload(Upload upload);

  /** Deletes what was uploaded to {@code path}. One that is already gone is no failure. */
  void delete(String path, Upload.Role role);

  /** Those of these uploads, all into one folder, that are not there as they were sent. */
  List<Upload> missing(String folder, List<Upload> uploads);
}
