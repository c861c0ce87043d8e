package dev.wavesmith.conformance.machine;

import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.generated.machine.InstructionClass;
import java.nio.ByteBuffer;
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

  /**
   * The instructions up to the padding; each one's label is its position. A pair becomes its two
   * halves, which LLVM's passes take one by one.
   */
  static List<Line> decode(InstructionSet isa, int[] code, int end) {
    List<Line> lines = new ArrayList<>();
    for (int at = 0; at < end; ) {
      InstructionText text = isa.text(code, at);
      String[] halves = text.text().split(" :: ", -1);
      if (halves.length == 1) {
        lines.add(of(isa, code, at));
      } else {
        lines.add(of(isa, alone(isa, halves[0]), 0).withLabel(at));
        lines.add(of(isa, alone(isa, halves[1]), 0).withLabel(at + 1));
      }
      at = text.end();
    }
    return lines;
  }

  private static Line of(InstructionSet isa, int[] code, int at) {
    Decoded decoded = isa.decoder().decode(code, at);
    InstructionInfo info = decoded.info();
    int target =
        info.isIn(InstructionClass.BRANCH)
            ? decoded.end() + (short) decoded.value(info.operandIndex("target"))
            : NONE;
    return new Line(decoded, Arrays.stream(code, at, decoded.end()).boxed().toList(), at, target);
  }

  private static int[] alone(InstructionSet isa, String half) {
    String text = half.replace("v_dual_", "v_") + (half.contains("cndmask") ? ", vcc_lo" : "");
    byte[] bytes = Assembler.assemble(text, isa.hardware().processor(), isa.hardware().waveSize());
    return CodeObjectFile.dwords(ByteBuffer.wrap(bytes));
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
