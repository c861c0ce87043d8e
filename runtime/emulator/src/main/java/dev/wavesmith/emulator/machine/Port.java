package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Moves one operand between a wave's registers and the rows of {@link Lanes}. */
final class Port {
  private enum Kind {
    /** As a result, it goes nowhere. */
    CONSTANT,
    SCALAR,
    MASK,
    VECTOR,
    /** Vector registers for only its first dwords. */
    SOME
  }

  private static final long DWORD = 0xffff_ffffL;
  private static final int HALF = 16;

  /** What a dword reads as that has no register. */
  private static final long NO_REGISTER = 0x7bad_0badL;

  /** In the order in which they apply. */
  private static final int[] MODIFIER_BITS = {Operand.HIGH, Operand.ABS, Operand.NEG};

  final int rows;
  private final int width;
  private final Kind kind;
  private final int first;
  private final int[] some;
  private final boolean isHigh;
  private final boolean writesHalf;

  /** The bits of a source's registers that go on to its modifiers, or else to the meaning. */
  private final long kept;

  /** A constant, in each lane. */
  private final long[] constant;

  /** These work on a source's whole registers, before it is cut to its width. */
  private final Stage[] onRegisters;

  private final Stage[] onValue;

  /** {@code sink} is the register that reads as zero and drops what is written to it. */
  Port(InstructionSet isa, Bound instruction, int index, int sink) {
    InstructionInfo info = instruction.info();
    int operand = instruction.operand(index);
    boolean isResult = index < info.resultCount();
    width = info.width(index);
    rows = Lanes.rows(width);
    isHigh = (operand & Operand.HIGH) != 0;
    int register = Operand.index(operand);
    if (!Operand.isRegister(operand) || register == sink) {
      kind = Kind.CONSTANT;
    } else if (register >= Operand.FIRST_VGPR) {
      kind = info.has(index, InstructionInfo.SOME) ? Kind.SOME : Kind.VECTOR;
    } else {
      kind = info.has(index, InstructionInfo.MASK) ? Kind.MASK : Kind.SCALAR;
    }
    first = kind == Kind.VECTOR || kind == Kind.SOME ? register - Operand.FIRST_VGPR : register;
    some = kind == Kind.SOME ? instruction.reachableRegisters(index) : new int[0];

    List<Stage> early = new ArrayList<>();
    List<Stage> late = new ArrayList<>();
    for (int bit : MODIFIER_BITS) {
      if (!isResult && (operand & bit) != 0) {
        late.add(Stage.of(isa, bit, width));
      }
    }
    for (Bound.Modifier modifier : instruction.modifiers(index)) {
      (modifier.isOnValue() ? late : early).add(Stage.of(isa, modifier));
    }
    onRegisters = early.toArray(Stage[]::new);
    onValue = late.toArray(Stage[]::new);
    writesHalf =
        width == HALF
            && early.isEmpty()
            && (instruction.namesResultHalf()
                || !isa.hardware().features().contains("clears_high_half"));
    kept = isHigh || (width == HALF && !early.isEmpty()) ? DWORD : Bits.ones(width);
    constant = new long[kind == Kind.CONSTANT ? isa.hardware().waveSize() : 0];
    Arrays.fill(constant, instruction.value(index) & kept);
  }

  static long maskOf(long[] bits) {
    long mask = 0;
    for (int lane = 0; lane < bits.length; lane++) {
      mask |= (bits[lane] & 1) << lane;
    }
    return mask;
  }

  /**
   * One row of a source, which must not be changed: it may be a register itself.
   *
   * @param lanes how many lanes need the value
   */
  long[] read(Wave wave, int row, long[] spare, int lanes, long exec) {
    long[] values = registers(wave, row, spare, lanes);
    for (Stage stage : onRegisters) {
      values = stage.apply(values, values, exec);
    }
    if (onRegisters.length > 0 && width == HALF && !isHigh) {
      for (int lane = 0; lane < lanes; lane++) {
        values[lane] &= Bits.ones(HALF);
      }
    }
    for (Stage stage : onValue) {
      values = stage.apply(values, values, exec);
    }
    return values;
  }

  private long[] registers(Wave wave, int row, long[] spare, int lanes) {
    if (kind == Kind.VECTOR) {
      long[] low = wave.vgprs[first + row];
      if (kept == DWORD || rows > 1) {
        return low;
      }
      long[] high = width == Long.SIZE ? wave.vgprs[first + 1] : low;
      for (int lane = 0; lane < lanes; lane++) {
        spare[lane] = (low[lane] | high[lane] << Integer.SIZE) & kept;
      }
    } else if (kind == Kind.SOME) {
      if (row < some.length && some[row] - Operand.FIRST_VGPR < wave.vgprs.length) {
        return wave.vgprs[some[row] - Operand.FIRST_VGPR];
      }
      Arrays.fill(spare, NO_REGISTER);
    } else if (kind == Kind.CONSTANT) {
      return constant;
    } else if (kind == Kind.SCALAR) {
      Arrays.fill(spare, 0, lanes, wave.scalar(first + row, width) & kept);
    } else {
      long mask = wave.scalar(first, width);
      for (int lane = 0; lane < lanes; lane++) {
        spare[lane] = mask >>> lane & 1;
      }
    }
    return spare;
  }

  /** Writes one row of a result, from the lanes that ran. */
  void write(Wave wave, int row, long[] made, long running) {
    long[] values = made;
    for (Stage stage : onValue) {
      values = stage.apply(values, values, running);
    }
    if (kind == Kind.VECTOR) {
      for (Stage stage : onRegisters) {
        values = stage.apply(values, wave.vgprs[first], running);
      }
      writeVector(wave, row, values, running);
    } else if (kind == Kind.SOME && row < some.length) {
      writeVector(wave, row, values, running);
    } else if (kind == Kind.MASK) {
      wave.setScalar(first, width, maskOf(values) & running);
    } else if (kind == Kind.SCALAR && running != 0) {
      wave.setScalar(first + row, width, values[Long.numberOfTrailingZeros(running)]);
    }
  }

  private void writeVector(Wave wave, int row, long[] values, long running) {
    long[] low = wave.vgprs[first + row];
    if (width == Integer.SIZE && Long.bitCount(running) == low.length) {
      System.arraycopy(values, 0, low, 0, low.length);
      return;
    }
    int shift = isHigh ? HALF : 0;
    long changed = writesHalf ? Bits.ones(HALF) << shift : DWORD;
    for (long rest = running; rest != 0; rest &= rest - 1) {
      int lane = Long.numberOfTrailingZeros(rest);
      low[lane] = (low[lane] & ~changed) | (values[lane] << shift & changed);
      if (width == Long.SIZE) {
        wave.vgprs[first + 1][lane] = values[lane] >>> Integer.SIZE;
      }
    }
  }
}
