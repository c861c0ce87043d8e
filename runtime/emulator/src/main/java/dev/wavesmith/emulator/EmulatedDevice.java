package dev.wavesmith.emulator;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.launch.KernelJob;
import dev.wavesmith.emulator.machine.Emulator;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import org.jspecify.annotations.Nullable;

/** Compiles a job's shader, and runs the bytes of its code object on the strict emulator. */
public final class EmulatedDevice implements ComputeDevice {
  private final ShaderCompiler compiler;
  private final @Nullable Profile profile;

  public EmulatedDevice(ShaderCompiler compiler) {
    this(compiler, null);
  }

  /** A profile gets what all jobs run. */
  public EmulatedDevice(ShaderCompiler compiler, @Nullable Profile profile) {
    this.compiler = compiler;
    this.profile = profile;
  }

  @Override
  public void run(ComputeJob job) {
    byte[] elf = Compilers.forShader(compiler, job.shader()).compile(job.shader().spirv()).elf();
    Kernel kernel = new CodeObjectFile(elf).kernels().get(0);
    if (KernelJob.isFor(kernel)) {
      KernelJob.run(kernel, job, profile);
    } else {
      Emulator.run(kernel, job, Scheduler.DEFAULT_STEP_LIMIT, profile);
    }
  }
}
