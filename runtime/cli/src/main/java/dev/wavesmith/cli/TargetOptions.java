package dev.wavesmith.cli;

import dev.wavesmith.Backend;
import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import java.util.List;
import org.apache.commons.cli.Option;

/** The options that choose a processor and a back end. */
final class TargetOptions {
  static final Option TARGET =
      Command.valued("target", "T", "The processor; 'wavesmith targets' lists them.");
  static final Option WAVE =
      Command.valued("wave", "32|64", "Lanes in a wave (default: the fewest possible).");
  private static final Option BACKEND =
      Command.valued("backend", "native|llvm", "The code generator (default: native).");
  private static final Option LLVM_FOLDER =
      Command.valued("llvm-dir", "DIR", "LLVM's tools (default: WAVESMITH_LLVM, else the PATH).");

  static final List<Option> PROCESSOR = List.of(TARGET, WAVE);
  static final List<Option> ALL = List.of(TARGET, WAVE, BACKEND, LLVM_FOLDER);

  private TargetOptions() {}

  static ShaderCompiler compiler(Request request) {
    ShaderCompiler compiler = compiler(request, request.required(TARGET));
    if (!"llvm".equals(request.choice(BACKEND))) {
      return compiler;
    }
    String folder =
        request.has(LLVM_FOLDER) ? request.value(LLVM_FOLDER) : System.getenv("WAVESMITH_LLVM");
    compiler = compiler.withBackend(Backend.LLVM);
    return folder == null || folder.isEmpty()
        ? compiler
        : compiler.withLlvmFolder(Request.path(folder));
  }

  /** What the compiler refuses here is bad usage, not bad input. */
  static ShaderCompiler compiler(Request request, String target) {
    Integer waveSize = request.integer(WAVE);
    try {
      ShaderCompiler compiler = ShaderCompiler.forTarget(target);
      return waveSize == null ? compiler : compiler.withWaveSize(waveSize);
    } catch (CompileException e) {
      throw new UsageException(e.getMessage(), e);
    }
  }
}
