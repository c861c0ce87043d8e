/** Compiles SPIR-V to AMD GPU code objects. Start at {@link dev.wavesmith.ShaderCompiler}. */
@SuppressWarnings("requires-automatic") // MessagePack's jar has no module descriptor.
module dev.wavesmith {
  requires dev.wavesmith.core;
  requires dev.wavesmith.generated;
  requires msgpack.core;
  requires static org.jspecify;

  exports dev.wavesmith;
}
