package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.isa.Repertoire;
import dev.wavesmith.emulator.job.DeviceFault;
import java.util.Arrays;
import java.util.function.Consumer;

/** A modifier of one operand, made ready to run in all lanes. */
final class Stage extends Lanes {
  private final Consumer<Lanes> body;
  private final boolean takesOld;

  private Stage(int waveSize, boolean takesOld, Consumer<Lanes> body) {
    this.body = body;
    this.takesOld = takesOld;
    running = Bits.ones(waveSize);
    out[0] = new long[waveSize];
  }

  static Stage of(InstructionSet isa, Bound.Modifier modifier) {
    int waveSize = isa.hardware().waveSize();
    Repertoire repertoire = isa.repertoire();
    Stage stage =
        new Stage(waveSize, modifier.takesOld(), lanes -> repertoire.run(modifier.body(), lanes));
    int row = modifier.operand() == Bound.LANES ? 0 : modifier.takesOld() ? 2 : 1;
    for (long constant : modifier.constants()) {
      stage.in[row] = new long[waveSize];
      Arrays.fill(stage.in[row++], constant);
    }
    return stage;
  }

  /** The operation that a modifier bit of an operand names. */
  static Stage of(InstructionSet isa, int modifier, int width) {
    int operation = isa.toolbox().modifierOperation(modifier, width);
    return new Stage(
        isa.hardware().waveSize(), false, lanes -> isa.toolbox().runOperation(operation, lanes));
  }

  /** Gives a row of its own; {@code old} is what a result's register holds. */
  long[] apply(long[] values, long[] old, long activeLanes) {
    in[0] = values;
    if (takesOld) {
      in[1] = old;
    }
    exec = activeLanes;
    body.accept(this);
    return out[0];
  }

  /** Of a modifier that takes no operand: a bit for each lane that may run. */
  long lanes(long activeLanes) {
    exec = activeLanes;
    body.accept(this);
    return Port.maskOf(out[0]);
  }

  @Override
  public long load(int lane, int space, long address, int bytes, int accessBytes) {
    throw noMemory();
  }

  @Override
  public void store(int lane, int space, long address, int bytes, int accessBytes, long value) {
    throw noMemory();
  }

  private static DeviceFault noMemory() {
    return new DeviceFault("the meaning of one of its modifiers reaches memory");
  }
}
