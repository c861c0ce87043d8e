package dev.wavesmith.core.machine;

/** The generated selection rules of a target. A match gives a rule's number, or a negative one. */
public interface Selector {
  /** Chooses a rule that leaves the value in scalar registers. */
  int matchScalar(int value);

  /** Chooses a rule for a vector value, a lane mask or an effect. */
  int matchVector(int value);

  /** Chooses a rule that leaves a boolean in SCC. */
  int matchScc(int value);

  /** Emits a choice, and gives the operand that holds its value. */
  int emit(int rule, int choice);

  /** The operands, a bit each, that must be scalar for an opcode to be; -1 if it never is. */
  int scalarOperands(int op);

  /** The {@link Operand} modifier that performs an opcode, or 0. */
  int modifier(int op);
}
