package dev.wavesmith.core.machine;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.meaning.Bits;
import java.util.List;

/** Turns instructions with physical registers into dwords, each in the shortest form that fits. */
public final class Packer {
  private static final int MAX_OPERANDS = 16;

  private final List<InstructionInfo> instructions;
  private final Encoder encoder;
  private final InlineConstants constants;
  private final IntList words = new IntList();
  private final int[] operands = new int[MAX_OPERANDS];
  private final long[] values = new long[MAX_OPERANDS];
  private InstructionInfo instruction;
  private boolean fits;
  private boolean hasLiteral;
  private int literal;

  public Packer(Hardware hardware, Encoder encoder) {
    instructions = hardware.instructions();
    this.encoder = encoder;
    constants = new InlineConstants(hardware);
    instruction = instructions.get(0);
  }

  /** The code so far. */
  public IntList words() {
    return words;
  }

  /** Sets an operand of the next instruction; {@code value} counts only for a constant. */
  public void setOperand(int index, int operand, long value) {
    operands[index] = operand;
    values[index] = value;
  }

  /** Appends an instruction with the operands that were set. */
  public void pack(int opcode) {
    instruction = instructions.get(opcode);
    for (int form = 0; form < encoder.formCount(opcode); form++) {
      if (tryForm(opcode, form)) {
        return;
      }
      if (instruction.isCommutative()) {
        exchangeInputs();
        if (tryForm(opcode, form)) {
          return;
        }
        exchangeInputs();
      }
    }
    throw new IllegalStateException("no encoding of " + instruction.name() + " takes its operands");
  }

  /** Appends an instruction in one given form, and returns whether its operands fit that. */
  public boolean packAs(int opcode, int form) {
    instruction = instructions.get(opcode);
    return tryForm(opcode, form);
  }

  private boolean tryForm(int opcode, int form) {
    fits = true;
    hasLiteral = false;
    return encoder.encode(this, opcode, form);
  }

  private void exchangeInputs() {
    int first = instruction.resultCount();
    int operand = operands[first];
    long value = values[first];
    setOperand(first, operands[first + 1], values[first + 1]);
    setOperand(first + 1, operand, value);
  }

  /** The code of an operand; {@code modifiers} are those that the form has fields for. */
  public int code(int index, OperandKind kind, int modifiers) {
    int operand = operands[index];
    int register = Operand.index(operand);
    int unplaced = operand & Operand.MODIFIERS & ~modifiers;
    if (Operand.isRegister(operand) && register >= Operand.FIRST_VGPR) {
      int number = register - Operand.FIRST_VGPR;
      boolean namesHalf = kind.half() != 0 && instruction.width(index) == 16;
      fits &=
          kind.vgpr() >= 0
              && (namesHalf
                  ? number < kind.half() && (unplaced & ~Operand.HIGH) == 0
                  : unplaced == 0);
      int code = kind.vgpr() + number + (unplaced == 0 ? 0 : kind.half());
      for (int i = 1; i < kind.list() && i < Operand.dwords(operand); i++) {
        code |= (kind.vgpr() + number + i) << (Byte.SIZE * i);
      }
      return code;
    }
    fits &= unplaced == 0;
    if (operand == Operand.OFF) {
      fits &= kind.off() >= 0;
      return kind.off();
    } else if (Operand.isRegister(operand)) {
      fits &= kind.sgpr() >= 0 && register >> kind.shift() << kind.shift() == register;
      return kind.sgpr() + (register >> kind.shift());
    }
    int code =
        kind.inline() ? constants.code(instruction, index, values[index]) : InlineConstants.NONE;
    if (code != InlineConstants.NONE) {
      return code;
    }
    int bits = (int) (values[index] & Bits.ones(instruction.width(index)));
    fits &= kind.literal() && instruction.width(index) <= 32 && (!hasLiteral || literal == bits);
    hasLiteral = true;
    literal = bits;
    return constants.literalCode();
  }

  public int immediate(int index) {
    return (int) (values[index] & Bits.ones(instruction.width(index)));
  }

  /** 1 if the operand has the modifier. */
  public int flag(int index, int modifier) {
    return (operands[index] & modifier) == 0 ? 0 : 1;
  }

  public int present(int index) {
    return operands[index] == Operand.OFF ? 0 : 1;
  }

  public void requireRegister(int index, int register) {
    fits &= operands[index] == Operand.register(register, instruction.dwords(index));
  }

  public void requireSame(int index, int result) {
    fits &= operands[index] == operands[result];
  }

  /** Appends the first {@code count} words and any literal, if all operands fitted. */
  public boolean commit(int count, int word0, int word1, int word2, int word3) {
    if (fits) {
      for (int i = 0; i < count; i++) {
        words.add(i == 0 ? word0 : i == 1 ? word1 : i == 2 ? word2 : word3);
      }
      if (hasLiteral) {
        words.add(literal);
      }
    }
    return fits;
  }
}
