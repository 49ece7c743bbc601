package dev.sheaf.sandbox.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.sandbox.Json;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class FilesTest extends OverHttp {
  private static final String IMPORT = "POST 2.0/workspace-files/import-file/";
  private static final byte[] BINARY = {0, -1, 13, 10, -128};

  @Test
  void aFileNeedsItsFolderAndHasTwoSpellings() {
    String file = IMPORT + "Workspace/Shared/d/caf%C3%A9%20a+b.bin";
    assertThat(send(file, BINARY).status()).isEqualTo(404);
    ok("POST 2.0/workspace/mkdirs", "{'path': '/Shared/d/deeper'}");
    assertThat(send(file, BINARY).status()).isEqualTo(200);
    assertThat(send(file + "?overwrite=false", BINARY).status()).isEqualTo(409);
    assertThat(send(file + "?overwrite=true", BINARY).status()).isEqualTo(200);

    String export = "GET 2.0/workspace/export?path=" + encode("/Shared/d/café a+b.bin");
    assertThat(send(export + "&direct_download=true", "").body()).isEqualTo(BINARY);
    assertThat(Base64.getDecoder().decode(ok(export, "").path("content").asText()))
        .isEqualTo(BINARY);
    JsonNode list = get("2.0/workspace/list?path=/Workspace/Shared/d");
    assertThat(Json.texts(list, "objects.*.path"))
        .containsExactly("/Shared/d/café a+b.bin", "/Shared/d/deeper");
    assertThat(Json.texts(list, "objects.*.size")).containsExactly("5");
    assertThat(sandbox.files()).containsOnlyKeys("/Workspace/Shared/d/café a+b.bin");
  }

  @Test
  void notebooksLoseTheirExtension() {
    send(IMPORT + "Shared/a.py", utf8("# Databricks notebook source\r\nprint(1)"));
    send(IMPORT + "Shared/b.ipynb", utf8("{\"nbformat\": 4}"));
    send(IMPORT + "Shared/c.py", utf8("print(1)"));

    assertThat(sandbox.files())
        .containsOnlyKeys("/Workspace/Shared/a", "/Workspace/Shared/b", "/Workspace/Shared/c.py");
    assertThat(get("2.0/workspace/get-status?path=/Shared/a").path("object_type").asText())
        .isEqualTo("NOTEBOOK");
    assertThat(send(IMPORT + "Shared/a.sql", utf8("-- Databricks notebook source")).toString())
        .startsWith("400")
        .contains("already exists.");
    refused("GET 2.0/workspace/get-status?path=/Shared/a.py", "", 404, "RESOURCE_DOES_NOT_EXIST");
  }

  @Test
  void importsBase64AndForms() {
    ok("POST 2.0/workspace/import", "{'path': '/Shared/a', 'format': 'RAW', 'content': 'aGk='}");
    String part = "--x\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n";
    String form =
        part.formatted("path", "/Shared/b")
            + part.formatted("format", "AUTO")
            + part.formatted("content", "1\r\n\r\n2")
            + "--x--\r\n";
    exchange(
        "POST",
        "/api/2.0/workspace/import",
        utf8(form),
        "Content-Type",
        "multipart/form-data; boundary=x");

    assertThat(sandbox.files().get("/Workspace/Shared/a")).isEqualTo(utf8("hi"));
    assertThat(sandbox.files().get("/Workspace/Shared/b")).isEqualTo(utf8("1\r\n\r\n2"));
    refused(
        "POST 2.0/workspace/import",
        "{'path': '/Shared/c', 'format': 'RAW', 'content': '!'}",
        400,
        "base64");
  }

  @Test
  void deletingAFolderTakesItsFilesAndPermissionsButNotItsNeighbour() {
    ok("POST 2.0/workspace/mkdirs", "{'path': '/Shared/d/e'}");
    send(IMPORT + "Shared/d/e/f", BINARY);
    send(IMPORT + "Shared/d2", BINARY);
    String permissions =
        "2.0/permissions/directories/"
            + get("2.0/workspace/get-status?path=/Shared/d").path("object_id");
    ok(
        "PUT " + permissions,
        "{'access_control_list': [{'group_name': 'ml', 'permission_level': 'CAN_READ'}]}");

    refused("POST 2.0/workspace/delete", "{'path': '/Shared/d'}", 400, "DIRECTORY_NOT_EMPTY");
    ok("POST 2.0/workspace/delete", "{'path': '/Shared/d', 'recursive': true}");
    assertThat(sandbox.files()).containsOnlyKeys("/Workspace/Shared/d2");
    refused("GET " + permissions, "", 404, "does not exist");
    refused("POST 2.0/workspace/delete", "{'path': '/Shared/d'}", 404, "doesn't exist");
  }

  @Test
  void anyVolumeTakesFiles() {
    String file = "2.0/fs/files/Volumes/c/s/v/d/a.whl";
    assertThat(send("PUT " + file, BINARY).status()).isEqualTo(204);
    assertThat(send("PUT " + file + "?overwrite=false", BINARY).status()).isEqualTo(409);

    assertThat(send("GET " + file, "").body()).isEqualTo(BINARY);
    assertThat(exchange("HEAD", "/api/" + file, new byte[0]).headers().firstValue("Content-Length"))
        .contains("5");
    assertThat(listed("2.0/fs/directories/Volumes/c/s/v/d?", "contents.*.file_size"))
        .containsExactly("5");
    refused("DELETE 2.0/fs/directories/Volumes/c/s/v/d", "", 400, "not empty");
    ok("DELETE " + file, "");
    refused("GET " + file, "", 404, "NOT_FOUND");
    refused("PUT 2.0/fs/files/elsewhere/a", "", 400, "/Volumes/");
  }
}
