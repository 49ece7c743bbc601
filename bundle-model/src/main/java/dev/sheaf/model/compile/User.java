package dev.sheaf.model.compile;

import java.util.List;

/**
 * Who deploys.
 *
 * @param known false for the placeholder of an offline command, which must never cause an error
 */
public record User(
    String userName, String displayName, String id, List<String> groups, boolean known) {
  public static final User PLACEHOLDER =
      new User("current_user@unknown.invalid", "", "", List.of(), false);

  public static User named(String userName) {
    return new User(userName, "", "", List.of(), true);
  }
}
