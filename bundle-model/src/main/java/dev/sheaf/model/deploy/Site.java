package dev.sheaf.model.deploy;

import dev.sheaf.model.Address;
import dev.sheaf.model.Diagnostic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One deployment's own space on its platform: files, and records that others read. */
public interface Site {
  Site NONE = new NoSite();

  FileStore files();

  /** What another deployer of the same bundle has recorded here. */
  Optional<PeerState> peerState();

  /** Changes whenever {@link #prepare} or {@link #publish} has work that no resource shows. */
  String recordsDigest();

  /** What stands in the way of uploading the bundle. It writes nothing. */
  List<Diagnostic> obstacles();

  /** Readies the space, before any file or resource is written. */
  void prepare();

  /**
   * Brings the records that others read up to date.
   *
   * @param deployed every object that is ours now
   * @param dropped addresses that were ours, and no longer are
   * @param succeeded whether the whole bundle is deployed
   * @return the new {@link PeerState#revision}
   */
  String publish(Map<Address, PeerState.Known> deployed, Set<Address> dropped, boolean succeeded);

  /** The folders that can go once these are destroyed: none, while another tool needs them. */
  List<String> folders(Set<Address> destroyed);

  /** Deletes folders, with all that they hold. */
  void remove(List<String> folders);
}
