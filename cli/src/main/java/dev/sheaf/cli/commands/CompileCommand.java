package dev.sheaf.cli.commands;

import dev.sheaf.cli.session.Session;
import dev.sheaf.compiler.lower.CompiledJson;
import picocli.CommandLine.Command;

/** {@code sheaf compile}. */
@Command(
    description = "Print the API payloads as JSON, offline.",
    footer = "%nExample: sheaf compile -t prod | jq '.resources[\"jobs.train\"].payload'")
public final class CompileCommand extends BundleCommand {
  @Override
  public int run(Session session) {
    session.format();
    session.refuse(PlanFlags.WRONG_TYPE);
    session
        .out()
        .json(
            CompiledJson.of(
                session.compile(session.resolve(session.load(), session.offline())),
                session.platforms()));
    return 0;
  }
}
