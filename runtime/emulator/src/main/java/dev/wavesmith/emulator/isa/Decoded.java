package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.tools.Form;

/** An instruction as it stands in the code. */
public final class Decoded {
  private final Form form;
  private final InstructionInfo info;
  private final int[] code;
  private final int start;
  final int[] operands;
  final long[] values;
  int dwords;

  Decoded(Form form, InstructionInfo info, int[] code, int start) {
    this.form = form;
    this.info = info;
    this.code = code;
    this.start = start;
    operands = new int[info.operandCount()];
    values = new long[info.operandCount()];
    dwords = form.fixedMask().size();
  }

  public Form form() {
    return form;
  }

  public InstructionInfo info() {
    return info;
  }

  /** The position of its first dword in the code. */
  public int start() {
    return start;
  }

  /** The position after it and its literal. */
  public int end() {
    return start + dwords;
  }

  /**
   * As in {@link Operand}. The index of a constant is its operand code, or 0 for an immediate; SCC
   * and the exec mask are their registers. Of an operand with some registers, it is the first.
   */
  public int operand(int index) {
    return operands[index];
  }

  /** The bits of a constant; of a literal, all 32. */
  public long value(int index) {
    return values[index];
  }

  /** The bits of a range, below any that the same immediate has in a second field. */
  public int bits(Form.Range range) {
    int bits = range.of(code, start);
    for (Form.Field upper : form.shape().fields()) {
      if (upper.aspect() == Form.Aspect.UPPER
          && form.shape()
              .fields()
              .contains(new Form.Field(upper.operand(), Form.Aspect.VALUE, range, null))) {
        bits |= upper.bits().of(code, start) << range.width();
      }
    }
    return bits;
  }
}
