package dev.sheaf.model;

import java.util.List;
import java.util.stream.Collectors;

/** A failure that is not a bug in Sheaf. It is shown as its diagnostics, with no stack trace. */
public class SheafException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Diagnostic> diagnostics;

  public SheafException(String code, String summary) {
    this(Diagnostic.error(code, summary));
  }

  public SheafException(Diagnostic diagnostic) {
    this(List.of(diagnostic));
  }

  public SheafException(List<Diagnostic> diagnostics) {
    super(diagnostics.stream().map(Diagnostic::summary).collect(Collectors.joining("; ")));
    this.diagnostics = List.copyOf(diagnostics);
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }
}
