package dev.sheaf.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceTest {
  @ParameterizedTest
  @ValueSource(strings = {"${var.a}", "${var.größe-1}", "${var.grid[1][0].x}", "${HOME}"})
  void readsAReferenceBack(String text) {
    assertThat(Reference.whole(text).orElseThrow()).hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${ x }",
        "${A:-b}",
        "$x",
        "{{job.id}}",
        "${{x}}",
        "${var.a_}",
        "${var.1a}",
        "${a[0]}",
        "$${var.a}"
      })
  void leavesOtherTextAlone(String text) {
    assertThat(Reference.in(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"${var.a}", "$${var.a}", "$$${", "a$"})
  void escapedTextHoldsNoReferenceAndComesBack(String text) {
    assertThat(Reference.in(Reference.escape(text))).isEmpty();
    assertThat(Reference.unescape(Reference.escape(text))).isEqualTo(text);
  }

  @Test
  void finishingDoesNotUnescapeWhatItPutsIn() {
    assertThat(
            Reference.finish(
                "$${a} ${b} ${c}",
                found -> Optional.of("$${").filter(v -> found.namespace().equals("b"))))
        .isEqualTo("${a} $${ ${c}");
  }
}
