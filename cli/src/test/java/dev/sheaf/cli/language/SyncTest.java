package dev.sheaf.cli.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Sha256;
import dev.sheaf.model.compile.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncTest {
  private static final String NOTEBOOK = "# Databricks notebook source\n";

  @TempDir Path directory;
  private Fixture bundle;

  @BeforeEach
  void start() {
    bundle = new Fixture(directory);
  }

  private void touch(String... names) {
    Stream.of(names).forEach(name -> bundle.write(name, ""));
  }

  @Test
  void uploadsWhatGitKeepsPlusIncludeMinusExclude() {
    bundle
        .root(
            "sync: {include: [build/keep.txt, .sheaf/**], exclude: ['*.md', '!keep.md', /top, .gitignore]}")
        .write(".gitignore", "\uFEFFbuild/\r\n*.log\r\n")
        .write("src/.gitignore", "!wanted.log\n");
    touch(
        "a.log",
        "src/wanted.log",
        "src/b.log",
        "build/keep.txt",
        "build/drop.txt",
        "x.md",
        "keep.md");
    touch(
        "top", "src/top", "src/with space.py", ".sheaf/state", ".databricks/x", "src/.git/config");
    assertThat(bundle.uploads())
        .containsExactly(
            "files/build/keep.txt",
            "files/databricks.yml",
            "files/keep.md",
            "files/src/top",
            "files/src/wanted.log",
            "files/src/with space.py");
  }

  @Test
  void pathsAboveTheBundleLiftTheRoot() {
    bundle.start = "app";
    bundle.write("app/sheaf.yml", "bundle: {name: b}\nsync: {paths: [., ../lib/one.py]}");
    touch("lib/one.py", "lib/two.py", "other/x");
    assertThat(bundle.uploads()).containsExactly("files/app/sheaf.yml", "files/lib/one.py");
  }

  @Test
  void anEmptyListOfPathsUploadsNothing() {
    assertThat(bundle.root("sync: {paths: []}").uploads()).isEmpty();
    assertThat(bundle.problems()).isEmpty();
  }

  @Test
  void aMissingPathWarnsAndThenStopsTheBuild() {
    bundle.root("sync: {paths: [., gone]}").build();
    assertThat(bundle.problems())
        .containsExactly("sync.no-match databricks.yml:2:19", "path.missing databricks.yml:2:19");
  }

  @Test
  void linksAreFollowedOnlyInsideTheRootAndLoopsEnd() throws IOException {
    bundle.start = "app";
    bundle.write("app/databricks.yml", "bundle: {name: b}");
    touch("app/src/a.py", "private.txt");
    Files.createSymbolicLink(directory.resolve("app/src/loop"), Path.of(".."));
    Files.createSymbolicLink(directory.resolve("app/self"), Path.of("self"));
    Files.createSymbolicLink(directory.resolve("app/alias.py"), Path.of("src/a.py"));
    Files.createSymbolicLink(directory.resolve("app/leak.txt"), Path.of("../private.txt"));
    assertThat(bundle.uploads())
        .containsExactly("files/alias.py", "files/databricks.yml", "files/src/a.py");
    assertThat(bundle.out.all())
        .extracting(Diagnostic::summary)
        .containsExactly("leak.txt is not uploaded");
  }

  @Test
  void notebooksAreToldFromFilesAndDigestsFollowContent() {
    bundle.root("sync: {paths: [src]}").write("src/a.py", NOTEBOOK).write("src/a.txt", "text");
    assertThat(bundle.build().uploads())
        .extracting(Upload::role, Upload::digest)
        .containsExactly(
            tuple(Upload.Role.NOTEBOOK, Sha256.of(NOTEBOOK.getBytes(UTF_8))),
            tuple(Upload.Role.FILE, Sha256.of("text".getBytes(UTF_8))));
  }

  @Test
  void aBundleCanBeReadFromMemory() {
    bundle.files =
        new MemoryFiles(
            Map.of(
                directory.resolve("databricks.yml"),
                "bundle: {name: b}\ninclude: [jobs/*.yml]",
                directory.resolve("jobs/a.yml"),
                "resources: {jobs: {a: {tasks: [{task_key: t, notebook_task: {notebook_path: n.py}}]}}}",
                directory.resolve("jobs/n.py"),
                NOTEBOOK));
    assertThat(bundle.uploads())
        .containsExactly("files/databricks.yml", "files/jobs/a.yml", "files/jobs/n.py");
    assertThat(bundle.problems()).isEmpty();
  }
}
