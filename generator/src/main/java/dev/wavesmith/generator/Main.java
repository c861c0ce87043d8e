package dev.wavesmith.generator;

import dev.wavesmith.dsl.DefinitionException;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Repertoire;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.text.Spelling;
import dev.wavesmith.generator.audit.AuditCommand;
import dev.wavesmith.generator.book.BookCommand;
import dev.wavesmith.generator.book.CapabilitiesCommand;
import dev.wavesmith.generator.diff.DiffCommand;
import dev.wavesmith.generator.probe.LlvmMc;
import dev.wavesmith.generator.probe.ProbeCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the generator. */
@Command(
    name = "wavesmith-gen",
    subcommands = {BookCommand.class, CapabilitiesCommand.class, DiffCommand.class},
    mixinStandardHelpOptions = true,
    description = "Works on Wavesmith's definition files.")
public final class Main {
  private static final int BAD_INPUT = 1;
  private static final int INTERNAL_ERROR = 3;

  private final PrintWriter out;
  private final PrintWriter err;

  private Main(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    CommandLine standard = new CommandLine(CommandLine.Model.CommandSpec.create());
    System.exit(run(standard.getOut(), standard.getErr(), args));
  }

  /** Runs a command, and returns its exit status. */
  static int run(PrintWriter out, PrintWriter err, String... args) {
    return new CommandLine(new Main(out, err))
        .setOut(out)
        .setErr(err)
        .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
        .execute(args);
  }

  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof DefinitionException) {
      err.println(failure.getMessage());
    } else if (failure instanceof IOException) {
      err.println(
          "wavesmith-gen: "
              + (failure instanceof FileSystemException ? "cannot use " : "")
              + failure.getMessage());
    } else {
      err.println("wavesmith-gen: internal error");
      failure.printStackTrace(err);
      return INTERNAL_ERROR;
    }
    return BAD_INPUT;
  }

  @Command(
      mixinStandardHelpOptions = true,
      description = "Checks the definitions, and reports every error.")
  void check(@Mixin DefinitionsOption definitions) throws IOException {
    Model model = Definitions.check(definitions.read());
    out.printf(
        "NIR: %d operations (%d opcodes), %d rewrites, %d facts%n",
        model.operations().stream().map(op -> op.signature().name()).distinct().count(),
        model.operations().size(),
        count(Stream.of(model.rewrites())),
        count(Stream.of(model.upperBounds(), model.possibleBits())));
    for (Target target : model.targets()) {
      Target.Selection selection = target.selection();
      out.printf(
          "%s wave%d: %d mnemonics in %d encodings, %d mnemonics with a meaning, %d instructions (%d with a meaning), %d lowerings, %d selection rules%n",
          target.processor(),
          target.waveSize(),
          target.assembly().spellings().stream().map(Spelling::name).distinct().count(),
          target.assembly().spellings().size(),
          target.repertoire().entries().stream().map(Repertoire.Entry::mnemonic).distinct().count(),
          target.instructions().size(),
          target.instructions().stream()
              .filter(instruction -> instruction.meaning() != null)
              .count(),
          count(Stream.of(target.lowerings())),
          count(
              Stream.of(
                  selection.scalar(), selection.vector(), selection.scc(), selection.pseudo())));
    }
  }

  @Command(
      mixinStandardHelpOptions = true,
      description = "Proves each rule from the meanings of what it matches and builds.")
  int audit(@Mixin DefinitionsOption definitions, @Mixin AuditCommand audit) throws IOException {
    return audit.run(Definitions.check(definitions.read()), out, err) ? 0 : BAD_INPUT;
  }

  @Command(
      mixinStandardHelpOptions = true,
      description = "Prints the instructions that LLVM knows for a processor, as definitions.")
  void probe(
      @Parameters(paramLabel = "T", description = "The processor; the definitions may lack it.")
          String processor,
      @Option(
              names = "--parent",
              paramLabel = "P",
              description = "Print only what differs from this processor.")
          @Nullable String parent,
      @Option(
              names = "--llvm-mc",
              paramLabel = "PROGRAM",
              defaultValue = LlvmMc.DEFAULT_PROGRAM,
              description = "LLVM's assembler (default: ${DEFAULT-VALUE}).")
          String program,
      @Mixin DefinitionsOption definitions)
      throws IOException {
    out.print(ProbeCommand.run(Definitions.check(definitions.read()), processor, parent, program));
    out.flush();
  }

  private static long count(Stream<List<Rule>> rules) {
    return rules.flatMap(List::stream).map(Rule::name).distinct().count();
  }
}
