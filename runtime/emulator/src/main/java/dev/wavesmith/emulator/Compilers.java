package dev.wavesmith.emulator;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.Shader;
import dev.wavesmith.generated.machine.Targets;
import java.util.Map;

/** Sets a compiler up as a job asks. */
final class Compilers {
  private Compilers() {}

  static ShaderCompiler forShader(ShaderCompiler base, Shader shader) {
    ShaderCompiler compiler = base.withEntryPoint(shader.entryPoint());
    for (Map.Entry<Integer, Long> constant : shader.specialization().entrySet()) {
      compiler = compiler.withSpecializationBits(constant.getKey(), constant.getValue());
    }
    if (shader.subgroupSize() == Shader.ANY_SUBGROUP_SIZE) {
      return compiler;
    } else if (!Targets.waveSizes(base.target()).contains(shader.subgroupSize())) {
      throw new UnsupportedFeatureException(
          "a subgroup size of " + shader.subgroupSize() + " on " + base.target());
    }
    return compiler.withWaveSize(shader.subgroupSize());
  }
}
