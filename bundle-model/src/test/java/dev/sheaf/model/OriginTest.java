package dev.sheaf.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OriginTest {
  private static final Span HERE = new Span("a.yml", 3, 7, 1);
  private static final Origin WRITTEN = new Origin.Written(HERE, null, false);
  private static final Value TOKEN =
      new Value.Text("t", new Origin.Given("--var token").sensitive());

  @Test
  void secrecyFollowsInputsButNotWhatWasOverridden() {
    Origin made = WRITTEN.derive("${var.token}", TOKEN).derive("a prefix");
    assertThat(made.secret()).isTrue();
    assertThat(new Origin.Overriding(made, TOKEN).secret()).isTrue();
    assertThat(new Origin.Overriding(WRITTEN, TOKEN).secret()).isFalse();
  }

  @Test
  void aDiagnosticNamesThePlaceAndTheSource() {
    Match value =
        new Match(ValuePath.of("name"), new Value.Text("t", WRITTEN.derive("${var.token}", TOKEN)));
    Diagnostic error = Diagnostic.error("code", "summary").at(value);
    assertThat(error.locations()).containsExactly(HERE);
    assertThat(error.from()).isEqualTo("${var.token}, set by --var token");
  }
}
