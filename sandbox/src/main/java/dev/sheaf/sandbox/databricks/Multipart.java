package dev.sheaf.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.sandbox.Json;
import dev.sheaf.sandbox.Request;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code multipart/form-data} body. */
final class Multipart {
  private static final Pattern BOUNDARY =
      Pattern.compile("multipart/form-data;.*boundary=\"?([^\";]+)");
  private static final Pattern NAME = Pattern.compile("[; ]name=\"([^\"]*)\"");

  private Multipart() {}

  /** The form as its JSON equivalent, in which {@code content} is binary, if the body is one. */
  static Optional<ObjectNode> read(Request request) {
    Matcher boundary = BOUNDARY.matcher(request.header("Content-Type").orElse(""));
    if (!boundary.find()) {
      return Optional.empty();
    }
    ObjectNode form = Json.object();
    // Latin-1 maps bytes to characters one to one.
    String body = "\r\n" + new String(request.body(), StandardCharsets.ISO_8859_1);
    for (String part : body.split(Pattern.quote("\r\n--" + boundary.group(1)))) {
      String[] headAndValue = part.split("\r\n\r\n", 2);
      Matcher name = NAME.matcher(headAndValue[0]);
      if (headAndValue.length == 2 && name.find()) {
        byte[] value = headAndValue[1].getBytes(StandardCharsets.ISO_8859_1);
        if (name.group(1).equals("content")) {
          form.put("content", value);
        } else {
          form.put(name.group(1), new String(value, StandardCharsets.UTF_8));
        }
      }
    }
    return Optional.of(form);
  }
}
