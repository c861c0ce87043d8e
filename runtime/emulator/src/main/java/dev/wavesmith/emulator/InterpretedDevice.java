package dev.wavesmith.emulator;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.compiler.spirv.SpirvReader;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.interpreter.Interpreter;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.Map;

/**
 * Interprets a job's NIR. Comparing its two kinds and the {@link EmulatedDevice} pins a wrong value
 * to the reader, the optimiser or the back end.
 */
public final class InterpretedDevice implements ComputeDevice {
  private final ShaderCompiler compiler;
  private final boolean optimises;

  /** Runs the NIR as the SPIR-V reader leaves it. */
  public InterpretedDevice(ShaderCompiler compiler) {
    this(compiler, false);
  }

  private InterpretedDevice(ShaderCompiler compiler, boolean optimises) {
    this.compiler = compiler;
    this.optimises = optimises;
  }

  /** Runs the NIR as the optimiser leaves it. */
  public static InterpretedDevice optimised(ShaderCompiler compiler) {
    return new InterpretedDevice(compiler, true);
  }

  @Override
  public void run(ComputeJob job) {
    ShaderCompiler configured = Compilers.forShader(compiler, job.shader());
    byte[] spirv = job.shader().spirv();
    Nir nir = new Nir(Ops.TABLE);
    NirBuilder builder = new NirBuilder();
    builder.start(nir, optimises ? Builder.Mode.VERBATIM : Builder.Mode.FOLD);
    ReaderOptions options =
        new ReaderOptions(
            job.shader().entryPoint(),
            configured.waveSize(),
            Map.of(),
            job.shader().specialization());
    Shader shader =
        optimises
            ? NirParser.parse(configured.nir(spirv), builder)
            : new SpirvReader(builder).read(spirv, options);
    InstructionSet isa = InstructionSet.of(configured.target(), configured.waveSize());
    Interpreter.run(isa, shader, nir, job, Scheduler.DEFAULT_STEP_LIMIT);
  }
}
