package dev.sheaf.cli.kinds;

import dev.sheaf.cli.support.Checkout;
import dev.sheaf.cli.support.Cloud;
import java.util.Optional;

/** One resource of a kind, with the key {@code it}, and the changes that it can go through. */
public final class KindCase {
  /**
   * A change to the bundle's text.
   *
   * @param witness text that the workspace's objects gain or, after a removal, lose
   */
  public record Edit(String old, String replacement, String witness) {
    String applyTo(String bundle) {
      if (!bundle.contains(old)) {
        throw new IllegalArgumentException("the bundle has no " + old);
      }
      return bundle.replace(old, replacement);
    }
  }

  /**
   * A request that someone else makes, with {@code {id}} for the object's id.
   *
   * @param shownAs what the plan then names
   * @param witness text that the workspace's objects hold until it is reverted
   */
  record Drift(String method, String path, String body, String shownAs, String witness) {
    void applyTo(Cloud cloud, String id) {
      cloud.call(
          method,
          "/api/" + path.replace("{id}", id),
          body == null ? null : body.replace("{id}", id));
    }
  }

  private final String kind;
  private String body;
  Optional<Edit> update = Optional.empty();
  Optional<Edit> removal = Optional.empty();
  Optional<Edit> replace = Optional.empty();
  Drift drift;
  String access = "";
  String page = "";
  String loss = "";
  boolean marked = true;

  KindCase(String kind, String body) {
    this.kind = kind;
    this.body = body;
  }

  public String kind() {
    return kind;
  }

  public String address() {
    return kind + ".it";
  }

  /** Whether it carries an owner mark, and so is found again after all state is lost. */
  public boolean marked() {
    return marked;
  }

  /** Whether a delete or a replace needs approval. */
  public boolean losesData() {
    return !loss.isEmpty();
  }

  /** The text of the root file, as first deployed. */
  public String bundle() {
    return "bundle:\n  name: tide\nresources:\n  " + kind + ":\n    it:\n" + body.indent(6);
  }

  /** The bundle after a change in place, if the kind has one. */
  public Optional<String> updated() {
    return update.map(edit -> edit.applyTo(bundle()));
  }

  /** The bundle without one of its fields, if the kind can drop one in place. */
  public Optional<String> trimmed() {
    return removal.map(edit -> edit.applyTo(bundle()));
  }

  /** The bundle after a change that forces a replace, if the kind has one. */
  public Optional<String> replaced() {
    return replace.map(edit -> edit.applyTo(bundle()));
  }

  /** Writes {@link #bundle} and the files that it names. */
  public Checkout writeTo(Checkout checkout) {
    return checkout
        .write("src/step.py", Checkout.NOTEBOOK)
        .write("app/app.py", "print('serving')\n")
        .write("board.lvdash.json", "{\"pages\": [{\"name\": \"tides\"}]}")
        .bundle(bundle());
  }

  @Override
  public String toString() {
    return kind;
  }

  KindCase updating(String old, String replacement) {
    return updating(old, replacement, replacement);
  }

  KindCase updating(String old, String replacement, String witness) {
    update = Optional.of(new Edit(old, replacement, witness));
    return this;
  }

  KindCase removing(String line, String witness) {
    removal = Optional.of(new Edit(line, "", witness));
    return this;
  }

  KindCase replacing(String old, String replacement) {
    replace = Optional.of(new Edit(old, replacement, replacement));
    return this;
  }

  KindCase drifting(String request, String json, String shownAs) {
    return drifting(request, json, shownAs, "stray");
  }

  KindCase drifting(String request, String json, String shownAs, String witness) {
    String[] words = request.split(" ", 2);
    drift = new Drift(words[0], words[1], json, shownAs, witness);
    return this;
  }

  KindCase losing(String what) {
    loss = what;
    return this;
  }

  KindCase unmarked() {
    marked = false;
    return this;
  }

  KindCase shownAt(String path) {
    page = path;
    return this;
  }

  /** Gives the group {@code readers} a level. The id is as the Databricks CLI's state has it. */
  KindCase permitting(String level, String attachmentId) {
    body += "permissions:\n  - {group_name: readers, level: " + level + "}\n";
    access = attachmentId;
    return this;
  }

  KindCase granting(String privileges, String type) {
    body += "grants:\n  - {principal: readers, privileges: [" + privileges + "]}\n";
    access = type + "/{id}";
    return this;
  }
}
