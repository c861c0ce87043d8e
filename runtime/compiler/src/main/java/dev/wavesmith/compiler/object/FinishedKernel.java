package dev.wavesmith.compiler.object;

import dev.wavesmith.compiler.nir.Shader;

/** All that a code object holds of one kernel. */
final class FinishedKernel {
  final Shader shader;
  final ArgumentLayout layout;
  final KernelCode code;
  final byte[] descriptor;

  FinishedKernel(Shader shader, ArgumentLayout layout, KernelCode code, byte[] descriptor) {
    this.shader = shader;
    this.layout = layout;
    this.code = code;
    this.descriptor = descriptor;
  }

  int codeBytes() {
    return code.words().size() * Integer.BYTES;
  }
}
