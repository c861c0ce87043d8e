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
  private final long stepLimit;

  public EmulatedDevice(ShaderCompiler compiler) {
    this(compiler, null);
  }

  /** A profile gets what all jobs run. */
  public EmulatedDevice(ShaderCompiler compiler, @Nullable Profile profile) {
    this(compiler, profile, Scheduler.DEFAULT_STEP_LIMIT);
  }

  /** {@code stepLimit} bounds the instructions of a workgroup. */
  public EmulatedDevice(ShaderCompiler compiler, @Nullable Profile profile, long stepLimit) {
    this.compiler = compiler;
    this.profile = profile;
    this.stepLimit = stepLimit;
  }

  @Override
  public void run(ComputeJob job) {
    run(compile(job), job);
  }

  /** The code object of a job's shader. */
  public byte[] compile(ComputeJob job) {
    return Compilers.forShader(compiler, job.shader()).compile(job.shader().spirv()).elf();
  }

  /** Runs the first kernel of a code object in place of the job's shader. */
  public void run(byte[] codeObject, ComputeJob job) {
    Kernel kernel = new CodeObjectFile(codeObject).kernels().get(0);
    if (KernelJob.isFor(kernel)) {
      KernelJob.run(kernel, job, stepLimit, profile);
    } else {
      Emulator.run(kernel, job, stepLimit, profile);
    }
  }
}
