package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ShaderCompiler;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "wavesmith",
    description = "Compiles compute shaders to AMD GPU code objects.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      CompileCommand.class,
      CoverageCommand.class,
      AssembleCommand.class,
      DisassembleCommand.class,
      RunCommand.class,
      TestCommand.class,
      TargetsCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Runs one command, and gives its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    int status =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((e, unused) -> usageError(e))
            .setExecutionExceptionHandler(
                (e, command, parsed) -> Failure.of(e).report("wavesmith", err))
            .execute(args);
    err.flush();
    if (out.checkError()) {
      return Math.max(
          status,
          new Failure(ExitStatus.BAD_INPUT, "cannot write to standard output")
              .report("wavesmith", err));
    }
    return status;
  }

  private static int usageError(ParameterException e) {
    PrintWriter err = e.getCommandLine().getErr();
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    err.println(command + ": " + e.getMessage());
    err.println("See '" + command + " --help'.");
    return ExitStatus.BAD_USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "wavesmith "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(not packaged)"),
        "definitions " + ShaderCompiler.definitionsHash()
      };
    }
  }
}
