package dev.wavesmith.core.tools;

import dev.wavesmith.core.machine.OperandKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One way to write an instruction as bits.
 *
 * @param index among the instruction's forms, as the encoder numbers them
 * @param fixedMask for each dword, the bits that no operand sets
 */
public record Form(
    int opcode,
    int index,
    String mnemonic,
    List<Integer> fixedMask,
    List<Integer> fixedBits,
    Shape shape) {

  /**
   * Where the operands are, which many instructions have in common.
   *
   * @param fixedRegisters by operand index, the code of a register that no field names
   * @param ties by operand index, the result that is the same register
   */
  public record Shape(
      List<Field> fields, Map<Integer, Integer> fixedRegisters, Map<Integer, Integer> ties) {}

  /** A run of bits within one dword, counted from the instruction's first bit. */
  public record Range(int low, int width) {
    public int of(int[] words, int start) {
      return (int) (words[start + low / 32] >>> (low % 32) & ((1L << width) - 1));
    }
  }

  /** What a field says about its operand. */
  public enum Aspect {
    VALUE,
    /** Only float operands have this modifier. */
    NEG,
    /** Only float operands have this modifier; it applies before NEG. */
    ABS,
    /** Only 16-bit operands have this modifier: the value is the register's high half. */
    HIGH,
    /** The upper bits of an immediate, where its own field is too narrow. */
    UPPER,
    /** 0 if the operand is off. */
    PRESENT
  }

  /** A field; {@code kind} is that of a VALUE that is no immediate. */
  public record Field(int operand, Aspect aspect, Range bits, @Nullable OperandKind kind) {}
}
