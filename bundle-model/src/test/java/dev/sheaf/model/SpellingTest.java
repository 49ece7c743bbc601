package dev.sheaf.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  @ParameterizedTest
  @CsvSource({
    "notebok_task, notebook_task",
    "notebookTask, notebook_task",
    "nmae, name",
    "schedule,",
    "name,"
  })
  void suggestsOnlyANearName(String written, String expected) {
    assertThat(Spelling.nearest(written, List.of("name", "notebook_task", "tags")))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
