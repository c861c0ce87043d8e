package dev.wavesmith.conformance;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.InterpretedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;

/** Wavesmith's own devices, with every checker on, for the processor under test. */
public final class Devices {
  private Devices() {}

  public static String target() {
    return System.getProperty("wavesmith.target", "gfx1100");
  }

  public static ShaderCompiler compiler() {
    return ShaderCompiler.forTarget(target()).withChecks(true);
  }

  public static ComputeDevice emulator() {
    return new EmulatedDevice(compiler());
  }

  public static ComputeDevice interpreter() {
    return new InterpretedDevice(compiler());
  }
}
