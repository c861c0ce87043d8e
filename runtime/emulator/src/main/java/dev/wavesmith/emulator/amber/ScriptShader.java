package dev.wavesmith.emulator.amber;

/** A {@code SHADER} of a script. */
@FunctionalInterface
interface ScriptShader {
  /** HLSL names no entry point itself, so text is translated when a pipeline attaches it. */
  byte[] spirv(String entryPoint);
}
