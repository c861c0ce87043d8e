package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.compiler.Suggestion;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The command line. */
public final class Main {
  static final List<Command> COMMANDS =
      List.of(
          new CompileCommand(),
          new StatsCommand(),
          new CoverageCommand(),
          new AssembleCommand(),
          new DisassembleCommand(),
          new RunCommand(),
          new TestCommand(),
          new TargetsCommand(),
          new CompletionCommand());

  private Main() {}

  public static void main(String[] args) {
    int status = run(Streams.ofProcess(), args);
    // An exit is the slower way out, since newer JDKs look for a logger first.
    if (status != ExitStatus.DONE) {
      System.exit(status);
    }
  }

  /** Runs one command, and gives its exit status. */
  public static int run(Streams streams, String... args) {
    Command command = args.length == 0 ? null : named(args[0]);
    String name = command == null ? "wavesmith" : "wavesmith " + command.name;
    int status;
    try {
      status = command == null ? runWithoutCommand(args, streams) : run(command, args, streams);
    } catch (UsageException e) {
      status = streams.report(name, Failure.of(e));
      streams.err().println("See '" + name + " --help'.");
    } catch (RuntimeException | IOException | InterruptedException | Error e) {
      status = streams.report(name, Failure.of(e));
    }
    if (streams.out().checkError()) {
      Failure failure = new Failure(ExitStatus.BAD_INPUT, "cannot write to standard output");
      return Math.max(status, streams.report(name, failure));
    }
    return status;
  }

  private static int run(Command command, String[] args, Streams streams)
      throws IOException, InterruptedException {
    Request request = new Request(command.options(), List.of(args).subList(1, args.length));
    if (request.has(Request.HELP)) {
      return streams.print(Help.of(command));
    }
    return request.has(Request.VERSION) ? streams.print(version()) : command.run(request, streams);
  }

  private static int runWithoutCommand(String[] args, Streams streams) {
    if (args.length == 0) {
      streams.err().print(Help.overview());
      return ExitStatus.BAD_USAGE;
    }
    Command topic = args.length > 1 ? named(args[1]) : null;
    return switch (args[0]) {
      case "-h", "--help", "help" ->
          streams.print(topic == null ? Help.overview() : Help.of(topic));
      case "-V", "--version" -> streams.print(version());
      default ->
          throw new UsageException(
              "there is no command '" + args[0] + "'" + Suggestion.forName(args[0], names()));
    };
  }

  static List<String> names() {
    return COMMANDS.stream().map(command -> command.name).toList();
  }

  private static @Nullable Command named(String name) {
    for (Command command : COMMANDS) {
      if (command.name.equals(name)) {
        return command;
      }
    }
    return null;
  }

  private static String version() {
    String version = Main.class.getPackage().getImplementationVersion();
    return "wavesmith %s%ndefinitions %s%n"
        .formatted(
            Objects.requireNonNullElse(version, "(not packaged)"),
            ShaderCompiler.definitionsHash());
  }
}
