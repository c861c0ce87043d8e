package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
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

  @Option(names = "--backend", paramLabel = "native", description = "The code generator.")
  private String backend = "native";

  ShaderCompiler compiler() {
    if (!backend.equals("native")) {
      throw new IllegalArgumentException(
          "--backend " + backend + " is not supported; there is only native");
    }
    return compiler(target, waveSize);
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
