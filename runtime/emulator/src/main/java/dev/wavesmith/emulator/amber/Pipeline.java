package dev.wavesmith.emulator.amber;

import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Shader;
import java.util.List;

/**
 * A compute {@code PIPELINE}: a job that lacks only its workgroup counts.
 *
 * @param source and {@code optimizations} made the shader; a derived pipeline starts from them
 */
record Pipeline(
    ScriptShader source,
    List<String> optimizations,
    Shader shader,
    PushConstants pushConstants,
    List<Binding> bindings) {
  ComputeJob job(int groupsX, int groupsY, int groupsZ) {
    return new ComputeJob(shader, pushConstants, bindings, groupsX, groupsY, groupsZ);
  }
}
