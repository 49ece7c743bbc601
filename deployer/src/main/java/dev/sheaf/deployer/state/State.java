package dev.sheaf.deployer.state;

import dev.sheaf.model.Address;
import dev.sheaf.model.compile.Upload;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One deployment's state document. It is mutable, and not thread-safe. */
public final class State {
  /**
   * What was uploaded to one path.
   *
   * @param digest empty text if the content there is not known
   */
  public record StoredFile(String digest, Upload.Role role) {}

  /**
   * Whose state it is.
   *
   * @param lineage drawn once, so that two states with one serial can be told apart
   * @param salt goes into the digests of secrets
   */
  public record Identity(String bundle, String target, String lineage, String salt) {}

  private Identity identity;
  private long serial;
  private String peerRevision = "";
  private String records = "";
  private final NavigableMap<Address, Entry> entries = new TreeMap<>();
  private final NavigableMap<Address, Intent> intents = new TreeMap<>();
  private final NavigableMap<String, StoredFile> files = new TreeMap<>();
  private final Set<String> released = new TreeSet<>();

  public State(Identity identity, long serial) {
    this.identity = identity;
    this.serial = serial;
  }

  public State copy() {
    State copy = new State(identity, serial);
    copy.published(peerRevision, records);
    copy.entries.putAll(entries);
    copy.intents.putAll(intents);
    copy.files.putAll(files);
    copy.released.addAll(released);
    return copy;
  }

  public Identity identity() {
    return identity;
  }

  public void belongTo(String bundle, String target) {
    identity = new Identity(bundle, target, identity.lineage(), identity.salt());
  }

  /** Counts the writes; 0 for a state that was never stored. */
  public long serial() {
    return serial;
  }

  void advance() {
    serial++;
  }

  /** The other tool's state as we last saw or wrote it. */
  public String peerRevision() {
    return peerRevision;
  }

  /** The site's records digest when they were last written whole; else empty text. */
  public String records() {
    return records;
  }

  public void published(String revision, String recordsDigest) {
    peerRevision = revision;
    records = recordsDigest;
  }

  public NavigableMap<Address, Entry> entries() {
    return entries;
  }

  public Optional<Entry> entry(Address address) {
    return Optional.ofNullable(entries.get(address));
  }

  public void put(Entry entry) {
    entries.put(entry.address(), entry);
  }

  public NavigableMap<Address, Intent> intents() {
    return intents;
  }

  public NavigableMap<String, StoredFile> files() {
    return files;
  }

  /** The objects that were unbound, each as {@link #objectKey}. Their marks no longer count. */
  public Set<String> released() {
    return released;
  }

  /** Names an object on the platform, whatever its address. */
  public static String objectKey(Address address, String id) {
    return address.kind() + "/" + id;
  }
}
