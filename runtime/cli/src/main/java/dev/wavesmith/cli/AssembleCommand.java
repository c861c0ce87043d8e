package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.amber.SourceText;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.assembler.AssemblyException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

final class AssembleCommand extends Command {
  private static final Option OUTPUT = valued("o", "OUT.bin", "The output.");
  private static final int MAX_SHOWN_LINE = 300;

  AssembleCommand() {
    super("asm");
  }

  @Override
  List<Option> options() {
    return joined(TargetOptions.PROCESSOR, List.of(OUTPUT));
  }

  @Override
  int run(Request request, Streams streams) {
    ShaderCompiler chosen = TargetOptions.compiler(request);
    Path input = request.inputs(1).get(0);
    Path output = Request.path(request.required(OUTPUT));
    OutputFiles files = new OutputFiles();
    files.protect(input);
    files.claim(output, input);
    try {
      String text = SourceText.decode(streams.read(input));
      streams.write(output, Assembler.assemble(text, chosen.target(), chosen.waveSize()));
      return ExitStatus.DONE;
    } catch (AssemblyException e) {
      e.errors().forEach(error -> report(input, error, streams.err()));
      return ExitStatus.BAD_INPUT;
    } catch (IOException | CompileException e) {
      return streams.report(input, Failure.of(e));
    }
  }

  private static void report(Path input, AssemblyException.Located error, PrintStream err) {
    err.println(Streams.printable(input + ":" + error));
    if (error.source().length() <= MAX_SHOWN_LINE) {
      // A tab takes one column.
      err.println("  " + Streams.printable(error.source().replace('\t', ' ')));
      err.println(" ".repeat(error.column() + 1) + "^");
    }
  }
}
