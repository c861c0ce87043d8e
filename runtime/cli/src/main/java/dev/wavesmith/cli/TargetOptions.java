package dev.wavesmith.cli;

import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a processor and a back end. */
final class TargetOptions {
  @Option(
      names = "--target",
      required = true,
      paramLabel = "T",
      description = "The processor; 'wavesmith targets' lists them.")
  private String target = "";

  @Option(
      names = "--wave",
      paramLabel = "32|64",
      description = "Lanes in a wave (default: 32 where the processor has it).")
  private @Nullable Integer waveSize;

  @Option(names = "--backend", paramLabel = "native|llvm", description = "The code generator.")
  private String backend = "native";

  @Option(
      names = "--llvm-dir",
      paramLabel = "DIR",
      defaultValue = "${env:WAVESMITH_LLVM}",
      description = "Where opt, llc and ld.lld are (default: WAVESMITH_LLVM, else the PATH).")
  private @Nullable Path llvmFolder;

  ShaderCompiler compiler() {
    if (!backend.equals("native") && !backend.equals("llvm")) {
      throw new IllegalArgumentException(
          "--backend " + backend + " is not supported; there are native and llvm");
    }
    ShaderCompiler compiler =
        compiler(target, waveSize)
            .withBackend(backend.equals("llvm") ? Backend.LLVM : Backend.NATIVE);
    return llvmFolder == null ? compiler : compiler.withLlvmFolder(llvmFolder);
  }

  static ShaderCompiler compiler(String target, @Nullable Integer waveSize) {
    ShaderCompiler compiler = ShaderCompiler.forTarget(target);
    return waveSize == null ? compiler : compiler.withWaveSize(waveSize);
  }

  /** The sizes that a shader may ask for: the one given, else all that the processor has. */
  List<Integer> waveSizes() {
    return waveSize == null ? compiler().waveSizes() : List.of(waveSize);
  }
}
