package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A meaning with the operands that one instruction gives it. */
public final class Bound {
  /** In place of the number of a body in the {@link Repertoire}: the opcode picks it. */
  public static final int COMPILED = -1;

  /** In place of an operand's index: the modifier says which lanes run. */
  public static final int LANES = -1;

  /**
   * A meaning that an operand goes through, before a source is read or after a result is made.
   *
   * @param width at which it takes and gives the operand
   * @param isOnValue whether it sees a source after {@code neg} and {@code abs}, and not before
   * @param takesOld whether its second input is what the result's register holds
   * @param constants its further inputs
   */
  public record Modifier(
      int body,
      int operand,
      int width,
      boolean isOnValue,
      boolean takesOld,
      List<Long> constants) {}

  private final int opcode;
  private final int body;
  private final InstructionInfo info;
  final int[] operands;
  final long[] values;
  final List<Modifier> modifiers = new ArrayList<>();
  boolean namesResultHalf;

  // By index, for the operands that have only some of their registers.
  private final Map<Integer, int[]> registers = new HashMap<>();
  private final BitSet openEnded = new BitSet();

  /** A bit for each operand. */
  int accumulators;

  Bound(int opcode, int body, InstructionInfo info) {
    this.opcode = opcode;
    this.body = body;
    this.info = info;
    operands = new int[info.operandCount()];
    values = new long[info.operandCount()];
  }

  public static Bound of(Decoded decoded) {
    InstructionInfo info = decoded.info();
    Bound bound = new Bound(decoded.form().opcode(), COMPILED, info);
    System.arraycopy(decoded.operands, 0, bound.operands, 0, info.operandCount());
    System.arraycopy(decoded.values, 0, bound.values, 0, info.operandCount());
    bound.namesResultHalf = info.resultCount() > 0 && info.has(0, Operand.HIGH);
    return bound;
  }

  /** A hazard sees all of a run, and of a scattered list only the first register. */
  void setRegisters(int index, int[] own, boolean isOpenEnded) {
    registers.put(index, own);
    openEnded.set(index, isOpenEnded);
    boolean isRun = IntStream.range(0, own.length).allMatch(i -> own[i] == own[0] + i);
    operands[index] = Operand.register(own[0], isRun ? own.length : 1);
  }

  /** Those that an operand is known to use, numbered as in {@link Operand}. */
  public IntStream registers(int index) {
    int[] own = registers.get(index);
    int first = Operand.index(operands[index]);
    int count = Operand.isRegister(operands[index]) ? Operand.dwords(operands[index]) : 0;
    return own != null ? Arrays.stream(own) : IntStream.range(first, first + count);
  }

  /** Those that hold its dwords. Where the bits do not say how many, all that it could have. */
  public int[] reachableRegisters(int index) {
    int first = Operand.index(operands[index]);
    return (openEnded.get(index)
            ? IntStream.range(first, first + info.dwords(index))
            : registers(index))
        .toArray();
  }

  public int opcode() {
    return opcode;
  }

  public int body() {
    return body;
  }

  public InstructionInfo info() {
    return info;
  }

  /** As in {@link Decoded#operand}. */
  public int operand(int index) {
    return operands[index];
  }

  public long value(int index) {
    return values[index];
  }

  /** Those of an operand, or of {@link #LANES}, in the order in which they apply. */
  public List<Modifier> modifiers(int operand) {
    return modifiers.stream().filter(modifier -> modifier.operand() == operand).toList();
  }

  /** Whether an operand is in the accumulators, which follow the wave's other vector registers. */
  public boolean isAccumulator(int index) {
    return (accumulators >> index & 1) != 0;
  }

  /** Whether a 16-bit result could have gone to either half of its register. */
  public boolean namesResultHalf() {
    return namesResultHalf;
  }
}
