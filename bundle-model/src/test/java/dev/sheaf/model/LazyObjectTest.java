package dev.sheaf.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class LazyObjectTest {
  private final List<String> made = new ArrayList<>();
  private final ObjectNode object =
      LazyObject.of(
          new LinkedHashSet<>(List.of("b", "a", "c")),
          name -> {
            made.add(name);
            return TextNode.valueOf(name + "!");
          });

  @Test
  void makesOnlyTheFieldsThatAreReadAndEachOnce() {
    assertThat(LazyObject.names(object)).containsExactly("b", "a", "c");
    assertThat(object.size()).isEqualTo(3);
    assertThat(object.has("unknown")).isFalse();

    assertThat(object.get("a").asText()).isEqualTo("a!");
    assertThat(object.at("/a").asText()).isEqualTo("a!");
    assertThat(made).containsExactly("a");
  }

  @Test
  void printsWholeAndInOrder() {
    object.get("c");

    assertThat(object.toString()).isEqualTo("{\"b\":\"b!\",\"a\":\"a!\",\"c\":\"c!\"}");
  }

  @Test
  void onlyItsCopyCanBeChanged() {
    assertThatThrownBy(() -> object.put("a", 1)).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> object.remove("a")).isInstanceOf(UnsupportedOperationException.class);

    assertThat(object.deepCopy().put("a", 1).get("a").asInt()).isEqualTo(1);
    assertThat(object.get("a").asText()).isEqualTo("a!");
  }
}
