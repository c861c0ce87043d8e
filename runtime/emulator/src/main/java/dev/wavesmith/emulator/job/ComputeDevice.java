package dev.wavesmith.emulator.job;

/** Something that runs Vulkan compute dispatches: the emulator, the interpreter or a driver. */
public interface ComputeDevice {
  /**
   * Runs the job to its end, and leaves the results in the job's {@link Memory} objects.
   *
   * @throws dev.wavesmith.UnsupportedFeatureException if the device lacks something the job needs
   * @throws dev.wavesmith.CompileException if the shader is invalid
   * @throws DeviceFault if the run goes wrong
   */
  void run(ComputeJob job);
}
