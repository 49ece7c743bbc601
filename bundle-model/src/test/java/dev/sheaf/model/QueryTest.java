package dev.sheaf.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class QueryTest {
  private static Value.Obj tree(String json) throws IOException {
    return (Value.Obj)
        Json.toValue(
            Json.parse(json.replace('\'', '"').getBytes(UTF_8)), new Origin.Given("a test"));
  }

  @Test
  void findsThroughMapsAndListsAndSkipsOtherShapes() throws IOException {
    Value.Obj tree = tree("{'a':{'list':[{'k':1},{'j':2},{'k':3}]},'b':{'list':'text'},'c':4}");
    assertThat(Query.find(tree, "*.list[*].k"))
        .extracting(found -> found.path() + "=" + found.text())
        .containsExactly("a.list[0].k=1", "a.list[2].k=3");
  }

  @Test
  void aRewriteRemovesOnNullAndSharesWhatItLeaves() throws IOException {
    Value.Obj tree = tree("{'a':[1,2],'b':{'c':1}}");
    Value.Obj rewritten =
        Query.rewrite(tree, "a[*]", item -> item.text().equals("1") ? null : item.value());
    assertThat(Json.of(rewritten)).isEqualTo(Json.of(tree("{'a':[2],'b':{'c':1}}")));
    assertThat(rewritten.fields().get("b")).isSameAs(tree.fields().get("b"));
  }
}
