package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

final class DisassembleCommand extends Command {
  DisassembleCommand() {
    super("disasm");
  }

  @Override
  List<Option> options() {
    return TargetOptions.PROCESSOR;
  }

  @Override
  int run(Request request, Streams streams) {
    Path input = request.inputs(1).get(0);
    ShaderCompiler chosen =
        request.has(TargetOptions.TARGET) ? TargetOptions.compiler(request) : null;
    try {
      return streams.print(disassemble(streams.read(input), chosen));
    } catch (IOException | CompileException e) {
      return streams.report(input, Failure.of(e));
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
