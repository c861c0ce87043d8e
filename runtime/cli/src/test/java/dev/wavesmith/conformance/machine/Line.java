package dev.wavesmith.conformance.machine;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An instruction of a kernel, in a list into which others can be put.
 *
 * @param label what branches to it name, or NONE
 * @param target the label that it may branch to, or NONE
 */
record Line(Decoded decoded, List<Integer> words, int label, int target) {
  static final int NONE = -1;

  /** The instructions up to the padding; each one's label is its position. */
  static List<Line> decode(InstructionSet isa, int[] code, int end) {
    List<Line> lines = new ArrayList<>();
    for (int at = 0; at < end; ) {
      Decoded decoded = isa.decoder().decode(code, at);
      InstructionInfo info = decoded.info();
      int target =
          info.isIn(InstructionClass.BRANCH)
              ? decoded.end() + (short) decoded.value(info.operandIndex("target"))
              : NONE;
      lines.add(
          new Line(decoded, Arrays.stream(code, at, decoded.end()).boxed().toList(), at, target));
      at = decoded.end();
    }
    return lines;
  }

  InstructionInfo info() {
    return decoded.info();
  }

  String mnemonic() {
    return Llvm.mnemonic(decoded.form().mnemonic());
  }

  Line withLabel(int other) {
    return new Line(decoded, words, other, target);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(mnemonic());
    for (int i = 0; i < info().operandCount(); i++) {
      int operand = decoded.operand(i);
      int index = Operand.index(operand);
      text.append(' ').append(info().operandName(i)).append('=');
      text.append(
          !Operand.isRegister(operand)
              ? decoded.value(i)
              : index >= Operand.FIRST_VGPR ? "v" + (index - Operand.FIRST_VGPR) : "s" + index);
    }
    return text.toString();
  }
}
