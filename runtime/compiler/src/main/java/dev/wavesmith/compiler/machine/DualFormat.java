package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The instruction that holds two others. It has the opcode after the processor's last, and these
 * operands: both results, three inputs of each half, and the opcodes of the halves.
 */
public final class DualFormat {
  public static final int NO_NUMBER = -1;
  public static final int FIRST_INPUTS = 2;
  public static final int SECOND_INPUTS = 5;
  public static final int OPCODES = 8;

  static final InstructionInfo INFO =
      new InstructionInfo(
          "pair",
          InstructionClass.VECTOR_ALU,
          false,
          2,
          Stream.of("d", "d2", "a", "b", "c", "a2", "b2", "c2", "op", "second")
              .map(name -> new InstructionInfo.Slot(name, Integer.SIZE, 0))
              .toList());

  private final Program program;
  private final InlineConstants inline;
  private final int firstVgprCode;
  private final long fixedBits;

  /** By opcode. */
  private final int[] numbers;

  /** For each half: its opcode, result and two inputs. */
  private final Layout.Field[][] fields;

  DualFormat(Program program) {
    this.program = program;
    Hardware hardware = program.hardware;
    inline = new InlineConstants(hardware);
    firstVgprCode = hardware.entry("dual_limits", "first_vgpr_code");
    Layout layout = hardware.descriptor("dual_pair");
    fixedBits = ByteBuffer.wrap(layout.create()).order(ByteOrder.LITTLE_ENDIAN).getLong();
    fields =
        new Layout.Field[][] {
          {layout.field("op"), layout.field("d"), layout.field("a"), layout.field("b")},
          {layout.field("second"), layout.field("d2_above"), layout.field("a2"), layout.field("b2")}
        };
    Map<String, Long> halves = hardware.table("dual_halves");
    List<InstructionInfo> instructions = hardware.instructions();
    numbers = new int[instructions.size()];
    for (int opcode = 0; opcode < numbers.length; opcode++) {
      numbers[opcode] =
          halves.getOrDefault(instructions.get(opcode).name(), (long) NO_NUMBER).intValue();
    }
  }

  static boolean exists(Hardware hardware) {
    return hardware.features().contains("dual_issue") && hardware.waveSize() == Integer.SIZE;
  }

  public int numberOf(int opcode) {
    return numbers[opcode];
  }

  public boolean canBeFirst(int opcode) {
    return numbers[opcode] >> fields[0][0].width() == 0;
  }

  /** Whether an input needs the one literal that the halves share. */
  public boolean isLiteral(int input) {
    return Operand.isConstant(input) && inlineCode(input) == InlineConstants.NONE;
  }

  private int inlineCode(int constant) {
    return inline.code(INFO, FIRST_INPUTS, program.bits(constant));
  }

  /** Appends the words of a pair. */
  public void pack(InstructionList code, int at, IntList words) {
    long bits = fixedBits;
    int literal = Operand.OFF;
    for (int half = 0; half < fields.length; half++) {
      int a = code.operand(at, half == 0 ? FIRST_INPUTS : SECOND_INPUTS);
      int b = code.operand(at, (half == 0 ? FIRST_INPUTS : SECOND_INPUTS) + 1);
      literal = isLiteral(a) ? a : literal;
      long number = numbers[(int) program.bits(code.operand(at, OPCODES + half))];
      // The lowest bit of the second result is the opposite of the first's.
      bits |=
          number << fields[half][0].low()
              | vgpr(code.operand(at, half)) >> half << fields[half][1].low()
              | sourceCode(a) << fields[half][2].low()
              | (b == Operand.OFF ? 0 : vgpr(b)) << fields[half][3].low();
    }
    words.add((int) bits);
    words.add((int) (bits >> Integer.SIZE));
    if (literal != Operand.OFF) {
      words.add((int) program.bits(literal));
    }
  }

  private static long vgpr(int operand) {
    return (long) Operand.index(operand) - Operand.FIRST_VGPR;
  }

  private long sourceCode(int input) {
    if (Operand.isConstant(input)) {
      return isLiteral(input) ? inline.literalCode() : inlineCode(input);
    }
    return program.isInVgprs(input) ? firstVgprCode + vgpr(input) : Operand.index(input);
  }
}
