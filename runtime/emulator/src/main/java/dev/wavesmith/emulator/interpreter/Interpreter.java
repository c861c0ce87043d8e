package dev.wavesmith.emulator.interpreter;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.core.tools.Toolbox;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.generated.nir.Ops;

/**
 * Runs NIR from before lowering, a wave at a time. Lanes that leave a construct wait at its END for
 * the others.
 */
public final class Interpreter extends Scheduler<Subgroup> {
  /** The most bytes that the values and variables of one workgroup may take. */
  private static final long MAX_STATE_BYTES = 1L << 30;

  private final Nir nir;
  private final Toolbox toolbox;
  private final ControlFlow flow;
  private final Values values;
  private final Region shared;
  private final Intrinsics lanes;
  private final Junk junk = new Junk();
  private long stateBytes;

  private Interpreter(InstructionSet isa, Shader shader, Nir nir, ComputeJob job, long stepLimit) {
    super(
        Grid.workgroupsOf(job),
        Grid.of(shader.workgroupSize()),
        isa.hardware().waveSize(),
        stepLimit);
    this.nir = nir;
    toolbox = isa.toolbox();
    flow = new ControlFlow(nir);
    values = new Values(nir, waveSize);
    shared = Region.writable("shared memory", new byte[shader.sharedBytes()]);
    lanes = new Intrinsics(shader, job, isa.hardware(), new GlobalMemory(), shared);
  }

  /**
   * Runs a shader on a job's resources; the job's own shader is not looked at.
   *
   * @param stepLimit the most instructions that the waves of one workgroup may run
   */
  public static void run(
      InstructionSet isa, Shader shader, Nir nir, ComputeJob job, long stepLimit) {
    if (shader.kernel() != null) {
      throw new UnsupportedFeatureException("the interpreter does not run OpenCL kernels");
    }
    Interpreter interpreter = new Interpreter(isa, shader, nir, job, stepLimit);
    interpreter.run();
    interpreter.lanes.bound.finish();
  }

  @Override
  protected void startWorkgroup() {
    junk.fill(shared.bytes());
  }

  @Override
  protected Subgroup newWave() {
    stateBytes += ((long) nir.size() * Long.BYTES + lanes.variableBytes()) * waveSize;
    if (stateBytes > MAX_STATE_BYTES) {
      throw new UnsupportedFeatureException(
          "a workgroup's values take more than the interpreter's limit of "
              + MAX_STATE_BYTES
              + " bytes");
    }
    return new Subgroup(nir, values.newRows(), waveSize, lanes.variableBytes());
  }

  @Override
  protected void start(Subgroup wave) {
    for (Region variables : wave.variables) {
      junk.fill(variables.bytes());
    }
    wave.active = wave.lanes();
    wave.position = Nir.NONE;
  }

  @Override
  protected boolean resume(Subgroup wave) {
    while (true) {
      wave.position = wave.active == 0 ? flow.closer(wave.position + 1) : wave.position + 1;
      if (wave.position == nir.size()) {
        return false;
      }
      int op = nir.op(wave.position);
      if (op == Ops.WORKGROUP_BARRIER) {
        return true;
      } else if (op > Nir.PHI) {
        countStep();
        if (nir.has(wave.position, OpTable.STRUCTURAL)) {
          branch(wave, wave.position);
        } else {
          perform(wave, wave.position);
        }
      }
    }
  }

  @Override
  protected String position(Subgroup wave) {
    return nir.table().info(nir.op(wave.position)).name() + ", NIR instruction " + wave.position;
  }

  private void branch(Subgroup wave, int marker) {
    switch (nir.op(marker)) {
      case Nir.IF -> {
        long[] condition = wave.rows[values.first(nir.operand(marker, 0))];
        long taken = 0;
        for (int lane = 0; lane < waveSize; lane++) {
          taken |= condition[lane] << lane;
        }
        wave.otherwise[marker] = wave.active & ~taken;
        wave.active &= taken;
      }
      case Nir.ELSE -> {
        int start = nir.link(nir.link(marker));
        leave(wave, start, marker);
        wave.active = wave.otherwise[start];
      }
      case Nir.LOOP -> enterLoop(wave, marker, 0);
      case Nir.EXIT -> leave(wave, nir.link(marker), marker);
      case Nir.END -> end(wave, nir.link(marker), marker);
      default -> {}
    }
  }

  private void end(Subgroup wave, int start, int end) {
    if (nir.op(start) == Nir.LOOP && wave.active != 0) {
      enterLoop(wave, start, 1);
      return;
    }
    leave(wave, start, end);
    wave.active = wave.waiting[start];
    wave.waiting[start] = 0;
    values.enterPhis(wave, end);
  }

  private void enterLoop(Subgroup wave, int loop, int edge) {
    setEdge(wave, edge);
    values.enterPhis(wave, loop);
    wave.position = loop;
  }

  private void leave(Subgroup wave, int start, int marker) {
    setEdge(wave, flow.edge(marker));
    wave.waiting[start] |= wave.active;
    wave.active = 0;
  }

  private static void setEdge(Subgroup wave, int edge) {
    for (long rest = wave.active; rest != 0; rest &= rest - 1) {
      wave.edges[Long.numberOfTrailingZeros(rest)] = edge;
    }
  }

  private void perform(Subgroup wave, int value) {
    int inputs = 0;
    for (int i = 0; i < nir.operandCount(value); i++) {
      int operand = nir.operand(value, i);
      for (int row = values.first(operand); row < values.end(operand); row++) {
        lanes.in[inputs++] = wave.rows[row];
      }
    }
    int results = values.end(value) - values.first(value);
    System.arraycopy(wave.rows, values.first(value), lanes.out, 0, results);
    // A reduction reads every lane, so working it out for each would take the square of their
    // number.
    boolean isUniform = nir.has(value, OpTable.UNIFORM);
    lanes.exec = wave.active;
    lanes.running = isUniform ? Long.lowestOneBit(wave.active) : wave.active;
    if (!toolbox.runOperation(nir.op(value), lanes)) {
      lanes.perform(nir.table().info(nir.op(value)), wave);
    }
    for (int row = 0; isUniform && row < results; row++) {
      long result = lanes.out[row][Long.numberOfTrailingZeros(wave.active)];
      for (long rest = wave.active; rest != 0; rest &= rest - 1) {
        lanes.out[row][Long.numberOfTrailingZeros(rest)] = result;
      }
    }
  }
}
