package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.amber.SourceText;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.assembler.AssemblyException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "asm",
    sortOptions = false,
    description = "Assembles text in LLVM's syntax to raw code bytes.")
final class AssembleCommand extends Subcommand {
  private static final int MAX_SHOWN_LINE = 300;

  @Parameters(paramLabel = "IN.s", description = "The assembly text.")
  private Path input = Path.of("");

  @Option(names = "--target", required = true, paramLabel = "T", description = "The processor.")
  private String target = "";

  @Option(
      names = "--wave",
      paramLabel = "32|64",
      description = "Lanes in a wave (default: 32 where the processor has it).")
  private @Nullable Integer waveSize;

  @Option(names = "-o", required = true, paramLabel = "OUT.bin", description = "The output.")
  private Path output = Path.of("");

  @Override
  public Integer call() {
    ShaderCompiler chosen = configured(() -> TargetOptions.compiler(target, waveSize));
    Optional<String> conflict = OutputFiles.conflict(List.of(input), unused -> output);
    if (conflict.isPresent()) {
      throw badUsage(conflict.get());
    }
    try {
      String text = SourceText.decode(InputFile.read(input));
      OutputFiles.write(output, Assembler.assemble(text, chosen.target(), chosen.waveSize()));
      return ExitStatus.DONE;
    } catch (AssemblyException e) {
      e.errors().forEach(this::report);
      return ExitStatus.BAD_INPUT;
    } catch (IOException | CompileException e) {
      return Failure.of(e).report(input, err());
    }
  }

  private void report(AssemblyException.Located error) {
    err().println(input + ":" + error);
    if (error.source().length() <= MAX_SHOWN_LINE) {
      // A tab takes one column, and no other character may steer the terminal.
      err().println("  " + error.source().replace('\t', ' ').replaceAll("\\p{C}", "?"));
      err().println(" ".repeat(error.column() + 1) + "^");
    }
  }
}
