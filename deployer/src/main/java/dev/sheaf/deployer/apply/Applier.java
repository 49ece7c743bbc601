package dev.sheaf.deployer.apply;

import dev.sheaf.deployer.calls.Workers;
import dev.sheaf.deployer.diff.Seals;
import dev.sheaf.deployer.plan.Action;
import dev.sheaf.deployer.plan.Activity;
import dev.sheaf.deployer.plan.Destination;
import dev.sheaf.deployer.plan.Payload;
import dev.sheaf.deployer.plan.Plan;
import dev.sheaf.deployer.plan.PlanOptions;
import dev.sheaf.deployer.plan.Step;
import dev.sheaf.deployer.state.Entry;
import dev.sheaf.deployer.state.Guard;
import dev.sheaf.deployer.state.Journal;
import dev.sheaf.deployer.state.State;
import dev.sheaf.model.Address;
import dev.sheaf.model.SheafException;
import dev.sheaf.model.compile.Upload;
import dev.sheaf.model.deploy.Retrier;
import dev.sheaf.model.deploy.Service;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Applies one plan. The state is stored before the first write, saying what is about to happen, and
 * again at the end. Whatever is cut short in between, the first is enough to recover from.
 */
public final class Applier {
  private final Destination destination;
  private final Plan plan;
  private final Guard guard;
  private final Retrier retrier;
  private final Progress progress;
  private final Journal journal;
  private final Set<Address> started = ConcurrentHashMap.newKeySet();

  public Applier(
      Destination destination, Plan plan, Guard guard, Retrier retrier, Progress progress) {
    this.destination = destination;
    this.plan = plan;
    this.guard = guard;
    this.retrier = retrier;
    this.progress = progress;
    this.journal = new Journal(destination.store(), guard, plan.surveyed().copy());
  }

  /** The result of each step. A failure outside the steps is thrown. */
  public List<Result> apply() {
    journal.change(this::announce);
    journal.save();
    List<Result> results;
    try {
      results = work();
    } catch (RuntimeException e) {
      try {
        close(false);
      } catch (SheafException second) {
        // The stored intents let the next deploy recover, and the first failure is the news.
        e.addSuppressed(second);
      }
      throw e;
    }
    if (succeeded(results) && plan.options().goal() == PlanOptions.Goal.DESTROY) {
      removeSite();
    } else {
      close(succeeded(results));
    }
    return results;
  }

  public static boolean succeeded(List<Result> results) {
    return results.stream().allMatch(result -> result.status() == Result.Status.DONE);
  }

  /** The least that a platform with work in this plan takes. */
  private int writesAtOnce() {
    return plan.activeSteps().stream()
        .map(Step::platform)
        .distinct()
        .flatMap(platform -> Stream.ofNullable(destination.services().get(platform)))
        .mapToInt(Service::writesAtOnce)
        .min()
        .orElse(1);
  }

  private void announce(State state) {
    state.published(state.peerRevision(), "");
    for (Step step : plan.steps()) {
      protectedEntry(step)
          .map(
              entry ->
                  step.action() == Action.UPDATE
                      ? entry.writing(Seals.digestsIn(step.wanted()))
                      : entry)
          .ifPresent(state::put);
      step.resource()
          .filter(resource -> step.action().givesNewId())
          .map(destination::subject)
          .filter(
              subject ->
                  !step.address().isAttachment()
                      && !subject.rules().isDefinition(step.wanted())
                      && Payload.named(subject.rules(), step.wanted(), step.unknown()))
          .ifPresent(
              subject ->
                  state
                      .intents()
                      .put(step.address(), StepRunner.intentOf(step, subject, step.wanted())));
    }
    for (Upload upload : plan.files().uploads()) {
      if (!plan.files().obstacles().containsKey(upload.path())) {
        state.files().put(upload.path(), new State.StoredFile("", upload.role()));
      }
    }
  }

  /** A change of protection is stored whether or not its step ever runs. */
  private static Optional<Entry> protectedEntry(Step step) {
    return step.entry().map(entry -> entry.declared(entry.dependsOn(), step.preventDestroy()));
  }

  private List<Result> work() {
    if (plan.options().goal() != PlanOptions.Goal.DESTROY) {
      guard.confirm();
      destination.site().prepare();
    }
    deleteFiles(plan.files().obstacles());
    writeEach(
        plan.files().uploads(),
        upload -> {
          destination.site().files().upload(upload);
          journal.change(
              state ->
                  state
                      .files()
                      .put(upload.path(), new State.StoredFile(upload.digest(), upload.role())));
          progress.uploaded(upload);
        });
    StepRunner runner = new StepRunner(destination, plan, journal, guard, retrier);
    List<Result> results =
        new Schedule(
                plan,
                step -> {
                  started.add(step.address());
                  return retrier.fenced(guard::confirm, () -> runner.run(step));
                },
                progress)
            .run(writesAtOnce());
    if (succeeded(results)) {
      Map<String, Upload.Role> leftovers = new TreeMap<>(plan.files().leftovers());
      // A run may have started on the old libraries since the plan was made.
      if (leftovers.containsValue(Upload.Role.LIBRARY)
          && !Activity.running(destination, journal.look(State::copy)).isEmpty()) {
        leftovers.values().removeIf(Upload.Role.LIBRARY::equals);
      }
      deleteFiles(leftovers);
    }
    return results;
  }

  private void deleteFiles(Map<String, Upload.Role> files) {
    writeEach(
        files.entrySet(),
        file -> {
          destination.site().files().delete(file.getKey(), file.getValue());
          journal.change(state -> state.files().remove(file.getKey()));
        });
  }

  private <T> void writeEach(Collection<T> items, Consumer<T> write) {
    Workers.forEach(
        items,
        item ->
            retrier.fenced(
                guard::confirm,
                () -> {
                  guard.confirm();
                  write.accept(item);
                  return item;
                }));
  }

  private void close(boolean succeeded) {
    journal.change(
        state -> {
          for (Step step : plan.steps()) {
            if (!started.contains(step.address())) {
              state.intents().remove(step.address());
              protectedEntry(step).ifPresent(state::put);
            }
          }
          if (succeeded
              && plan.options().selected().isEmpty()
              && plan.options().goal() == PlanOptions.Goal.DEPLOY) {
            state.belongTo(destination.bundle().name(), destination.bundle().target());
          }
        });
    Publication.save(destination, plan, journal, guard, succeeded);
  }

  private void removeSite() {
    Set<Address> destroyed = plan.surveyed().entries().keySet();
    guard.confirm();
    destination.site().publish(Map.of(), destroyed, false);
    guard.confirm();
    destination.store().delete();
    // The lock goes with its folder, so nothing may be written after that.
    guard.stopRenewing();
    guard.whileHeld(() -> destination.site().remove(plan.removedFolders()));
  }
}
