package dev.sheaf.model.portable;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.Json;
import dev.sheaf.model.Match;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.compile.LocalFiles;
import dev.sheaf.model.compile.Notebooks;
import dev.sheaf.model.compile.Trees;
import dev.sheaf.model.http.Http;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Looks in a task's file for what needs Databricks. */
final class NotebookChecks {
  private static final Pattern OTHER_LANGUAGE =
      Pattern.compile("(?m)^(?:# MAGIC )?%%?(sql|scala|r|fs)\\b");
  private static final Pattern PLATFORM_USE =
      Pattern.compile(
          "(?m)^[^#\\n]*?(?<![\\w.])(spark\\.|dbutils\\.(?!widgets|notebook\\.exit|library\\.restartPython)\\w+)");

  private NotebookChecks() {}

  static void check(Portable task, Match path, Path file, boolean expectsNotebook) {
    LocalFiles files = task.run().files();
    String shown = Trees.shown(path.value());
    try {
      if (Notebooks.isNotebook(files, file) != expectsNotebook) {
        task.report(
            Diagnostic.error(
                    "path.wrong-kind",
                    shown
                        + (expectsNotebook
                            ? " is not a notebook"
                            : " is a notebook, and this field takes a file"))
                .fixBy(
                    "a notebook is an .ipynb file, or starts with the line: # Databricks notebook source"),
            path);
        return;
      }
      String text = files.readText(file);
      JsonNode jupyter =
          shown.toLowerCase(Locale.ROOT).endsWith(".ipynb")
              ? Http.jsonOrMissing(text.getBytes(UTF_8))
              : Json.object();
      String code =
          jupyter.isEmpty()
              ? text
              : jupyter
                  .path("cells")
                  .valueStream()
                  .filter(cell -> cell.path("cell_type").asText().equals("code"))
                  .map(
                      cell ->
                          cell.path("source").asText()
                              + cell.path("source")
                                  .valueStream()
                                  .map(JsonNode::asText)
                                  .collect(Collectors.joining()))
                  .collect(Collectors.joining("\n"));
      boolean python =
          jupyter.isEmpty()
              ? !expectsNotebook || shown.toLowerCase(Locale.ROOT).endsWith(".py")
              : jupyter.path("metadata").findValuesAsText("language").stream()
                  .allMatch("python"::equalsIgnoreCase);
      Optional<String> magic =
          OTHER_LANGUAGE
              .matcher(expectsNotebook ? code : "")
              .results()
              .map(found -> "has a %" + found.group(1) + " cell")
              .findFirst();
      if (!python || magic.isPresent()) {
        task.refuse(
            path,
            "run " + shown + ", which " + magic.orElse("is not in Python"),
            "Off Databricks a notebook runs in plain Python.",
            "rewrite that in Python, or keep the job on Databricks");
      }
      PLATFORM_USE
          .matcher(code)
          .results()
          .findFirst()
          .ifPresent(
              use ->
                  task.warn(
                      path,
                      shown + " seems to use " + use.group(1).replaceFirst("\\.$", ""),
                      task.platform()
                          + " has no Spark session, and of dbutils only the widgets and notebook.exit."));
    } catch (SheafException e) {
      Trees.report(e, path, task.run().out());
    }
  }
}
