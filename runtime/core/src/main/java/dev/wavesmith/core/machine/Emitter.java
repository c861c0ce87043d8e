package dev.wavesmith.core.machine;

/** Where generated rules and roles put machine instructions. Operands are as in {@link Operand}. */
public interface Emitter {
  /**
   * Says what makes the next instructions, by its number in the target's catalog, which starts with
   * the counters and then the hazards.
   */
  void madeBy(int origin);

  int origin();

  /** Emits an instruction, moving inputs to where it can take them, and gives its first result. */
  int emit(int opcode, int... inputs);

  // The same without an array.
  int emit(int opcode, int a);

  int emit(int opcode, int a, int b);

  int emit(int opcode, int a, int b, int c);

  /** Emits an instruction that writes its first result to existing registers. */
  void emitTo(int destination, int opcode, int... inputs);

  /** A result of the instruction emitted last. */
  int result(int index);

  int constant(int width, long bits);

  int part(int operand, int firstDword, int width);

  /** The parts in consecutive registers. */
  int tuple(int... parts);

  int exec();

  /** Whether an operand is a constant or in scalar registers. */
  boolean isScalarOperand(int operand);
}
