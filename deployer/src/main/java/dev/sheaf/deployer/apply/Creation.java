package dev.sheaf.deployer.apply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.deployer.calls.Backoff;
import dev.sheaf.deployer.plan.Observed;
import dev.sheaf.deployer.plan.Subject;
import dev.sheaf.deployer.state.Guard;
import dev.sheaf.deployer.state.Intent;
import dev.sheaf.deployer.state.Journal;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Diagnostic;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.deploy.ApiException;
import dev.sheaf.model.deploy.Retrier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Makes one object exactly once, however its requests fail. */
record Creation(Subject subject, Journal journal, Guard guard, Retrier retrier) {
  /** Stores the intent, unless one that leads to the same object is stored already. */
  void intend(Intent intent, ObjectNode payload) {
    Intent stored =
        journal
            .look(state -> Optional.ofNullable(state.intents().get(intent.address())))
            .orElse(null);
    if (stored != null
        && subject
            .rules()
            .nameOf(stored.payload())
            .equals(subject.rules().nameOf(intent.payload()))) {
      return;
    }
    // With no mark, only a name that was free just before can prove the object ours.
    if (subject.mark().isEmpty() && !subject.namesakes(payload).isEmpty()) {
      throw new SheafException(
          Diagnostic.error("apply.name-taken", "its name is taken")
              .fixBy("Choose another name, or adopt that object with `sheaf deployment bind`."));
    }
    journal.change(state -> state.intents().put(intent.address(), intent));
    journal.save();
  }

  /**
   * Creates the object and gives its id.
   *
   * @param formerId the id of the object that it replaces; empty text if there was none
   */
  String create(ObjectNode payload, String formerId) {
    for (int attempt = 1; ; attempt++) {
      guard.confirm();
      try {
        String id = subject.client().create(subject.stamp(payload));
        if (id.isBlank()) {
          throw new ApiException(
              ApiException.Failure.UNCERTAIN,
              0,
              Duration.ZERO,
              Diagnostic.error("api.garbled", "the service answered without an id"));
        }
        if (attempt > 1 && !subject.mark().isEmpty()) {
          // An earlier request may have been carried out only after we looked.
          ours(payload, formerId).stream()
              .filter(twin -> !twin.equals(id))
              .forEach(twin -> subject.client().delete(twin, payload));
        }
        return id;
      } catch (ApiException e) {
        boolean uncertain = e.failure() == ApiException.Failure.UNCERTAIN;
        if (!uncertain && attempt == 1) {
          journal.change(state -> state.intents().remove(subject.address()));
          throw e;
        }
        retrier.pause(Backoff.pauseAfter(attempt, e.retryAfter()));
        List<String> made = ours(payload, formerId);
        if (!made.isEmpty()) {
          made.stream()
              .skip(1)
              .filter(twin -> !subject.mark().isEmpty())
              .forEach(twin -> subject.client().delete(twin, payload));
          return made.get(0);
        }
        if (!uncertain || attempt == Backoff.ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** The ids of the objects that our own requests have made. */
  private List<String> ours(ObjectNode payload, String formerId) {
    return subject.namesakes(payload).stream()
        .filter(found -> found.mark().equals(subject.mark()))
        .map(Observed::id)
        .filter(
            id ->
                subject.needsFreeName()
                    || (!id.equals(formerId) && journal.look(state -> isNew(state, id))))
        .toList();
  }

  private boolean isNew(State state, String id) {
    return !state.released().contains(State.objectKey(subject.address(), id))
        && state.entries().values().stream()
            .noneMatch(
                entry ->
                    entry.id().equals(id)
                        && entry.address().kind().equals(subject.address().kind()));
  }
}
