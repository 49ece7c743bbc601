package dev.sheaf.model.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.model.Address;
import java.util.List;
import java.util.Optional;

/** The ids of what is {@link DeployRules#isDefinition only kept in the state}. */
public final class Definitions {
  private static final String PREFIX = "definition:";

  private Definitions() {}

  public static String idOf(Address address) {
    return PREFIX + address.key();
  }

  public static boolean isId(String id) {
    return id.startsWith(PREFIX);
  }

  /**
   * The client of a kind whose every resource is a definition, so that the platform has nothing to
   * read or write.
   */
  public static final class OnlyClient implements AttachmentClient {
    @Override
    public Optional<Live> read(String id) {
      return Optional.empty();
    }

    @Override
    public String update(Live live, ObjectNode payload, List<FieldPath> changed) {
      throw new IllegalStateException("a definition is never updated on the platform");
    }
  }
}
