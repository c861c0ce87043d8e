package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.emulator.isa.Decoded;
import java.util.Arrays;

/** Moves one operand between a wave's registers and the rows of {@link Lanes}. */
final class Port {
  private enum Kind {
    /** As a result, it goes nowhere. */
    CONSTANT,
    SCALAR,
    MASK,
    VECTOR
  }

  private static final long DWORD = 0xffff_ffffL;
  private static final int HALF = 16;

  final int width;
  final int rows;
  final int modifiers;
  private final Kind kind;
  private final int first;
  private final long constant;
  private final boolean writesHalf;

  /** {@code sink} is the register that reads as zero and drops what is written to it. */
  Port(Decoded instruction, int index, int sink, boolean clearsHighHalf) {
    writesHalf =
        instruction.info().width(index) == HALF
            && (!clearsHighHalf || instruction.info().has(index, Operand.HIGH));
    int operand = instruction.operand(index);
    width = instruction.info().width(index);
    rows = Lanes.rows(width);
    modifiers = operand & Operand.MODIFIERS;
    int register = Operand.index(operand);
    if (!Operand.isRegister(operand) || register == sink) {
      kind = Kind.CONSTANT;
    } else if (register >= Operand.FIRST_VGPR) {
      kind = Kind.VECTOR;
    } else {
      kind = instruction.info().has(index, InstructionInfo.MASK) ? Kind.MASK : Kind.SCALAR;
    }
    first = kind == Kind.VECTOR ? register - Operand.FIRST_VGPR : register;
    constant = instruction.value(index);
  }

  /**
   * One row of the operand, before any modifier: either a register itself, or {@code spare}.
   *
   * @param lanes how many lanes need the value
   */
  long[] read(Wave wave, int row, long[] spare, int lanes) {
    long kept = (modifiers & Operand.HIGH) != 0 ? DWORD : Bits.ones(width);
    switch (kind) {
      case CONSTANT -> Arrays.fill(spare, 0, lanes, constant & kept);
      case SCALAR -> Arrays.fill(spare, 0, lanes, wave.scalar(first + row, width) & kept);
      case MASK -> {
        long mask = wave.scalar(first, width);
        for (int lane = 0; lane < lanes; lane++) {
          spare[lane] = mask >>> lane & 1;
        }
      }
      case VECTOR -> {
        long[] low = wave.vgprs[first + row];
        if (width != HALF && width != Long.SIZE) {
          return low;
        }
        long[] high = width == Long.SIZE ? wave.vgprs[first + 1] : low;
        for (int lane = 0; lane < lanes; lane++) {
          spare[lane] = (low[lane] | high[lane] << Integer.SIZE) & kept;
        }
      }
    }
    return spare;
  }

  /** Writes one row of a result, from the lanes that ran. */
  void write(Wave wave, int row, long[] values, long running) {
    switch (kind) {
      case CONSTANT -> {}
      case SCALAR -> {
        if (running != 0) {
          wave.setScalar(first + row, width, values[Long.numberOfTrailingZeros(running)]);
        }
      }
      case MASK -> {
        long mask = 0;
        for (int lane = 0; lane < values.length; lane++) {
          mask |= (values[lane] & 1) << lane;
        }
        wave.setScalar(first, width, mask & running);
      }
      case VECTOR -> writeVector(wave, row, values, running);
    }
  }

  private void writeVector(Wave wave, int row, long[] values, long running) {
    long[] low = wave.vgprs[first + row];
    if (width == Integer.SIZE && Long.bitCount(running) == low.length) {
      System.arraycopy(values, 0, low, 0, low.length);
      return;
    }
    int shift = (modifiers & Operand.HIGH) != 0 ? HALF : 0;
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
