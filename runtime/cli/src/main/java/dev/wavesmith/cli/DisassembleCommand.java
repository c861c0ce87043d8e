package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "disasm",
    sortOptions = false,
    description = "Prints machine code in LLVM's assembly syntax.")
final class DisassembleCommand extends Subcommand {
  @Parameters(paramLabel = "IN", description = "A code object, or raw code bytes.")
  private Path input = Path.of("");

  @Option(
      names = "--target",
      paramLabel = "T",
      description = "The processor; a code object names its own.")
  private @Nullable String target;

  @Option(names = "--wave", paramLabel = "32|64", description = "The wave size of raw bytes.")
  private @Nullable Integer waveSize;

  @Override
  public Integer call() {
    String processor = target;
    ShaderCompiler chosen =
        processor == null ? null : configured(() -> TargetOptions.compiler(processor, waveSize));
    try {
      out().print(disassemble(InputFile.read(input), chosen));
      return ExitStatus.DONE;
    } catch (IOException | CompileException e) {
      return Failure.of(e).report(input, err());
    }
  }

  private static String disassemble(byte[] bytes, @Nullable ShaderCompiler chosen) {
    if (!Disassembler.isCodeObject(bytes)) {
      if (chosen == null) {
        throw new CompileException("not a code object; raw bytes need --target");
      }
      return Disassembler.disassemble(bytes, chosen.target(), chosen.waveSize());
    }
    for (Kernel kernel : new CodeObjectFile(bytes).kernels()) {
      String processor = kernel.isa().hardware().processor();
      if (chosen != null && !processor.equals(chosen.target())) {
        throw new CompileException(
            "the code object is for " + processor + ", not " + chosen.target());
      }
    }
    return Disassembler.disassemble(bytes);
  }
}
