package dev.sheaf.cli.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.kinds.KindCase;
import dev.sheaf.cli.kinds.KindCases;
import dev.sheaf.cli.support.Cloud;
import dev.sheaf.cli.support.Faults;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes every kind through a fault at each write of its create, update, replace and delete. */
class KindFaultsTest {
  @TempDir Path scratch;

  static Stream<Arguments> changes() {
    return KindCases.all().stream()
        .flatMap(
            kind ->
                Stream.of(
                        Optional.of(Arguments.of(kind, "create", null)),
                        kind.updated().map(bundle -> Arguments.of(kind, "update", bundle)),
                        kind.replaced().map(bundle -> Arguments.of(kind, "replace", bundle)),
                        Optional.of(Arguments.of(kind, "delete", "bundle: {name: tide}")))
                    .flatMap(Optional::stream));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("changes")
  void aFaultLeavesNoTwinOrOrphan(KindCase kind, String change, String changed) {
    Faults faults =
        new Faults(
            Cloud::new,
            scratch,
            checkout -> {
              kind.writeTo(checkout);
              if (changed != null) {
                checkout.deploy();
                checkout.bundle(changed);
              }
            },
            (platform, request) ->
                !request.method().equals("GET") && !platform.isBookkeeping(request),
            List.of("deploy", "--auto-approve"));

    assertThat(faults.strike(Faults.Fault.REPLY_LOST, Faults.Fault.KILLED_AFTER)).isPositive();
  }
}
