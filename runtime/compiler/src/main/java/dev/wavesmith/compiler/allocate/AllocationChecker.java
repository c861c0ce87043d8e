package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Verifies machine code and its allocation without the live ranges: on every path, each register
 * that is read was written before, and its physical register still has that value.
 *
 * <p>The state says, for each physical register, which virtual ones have the value that it holds.
 * Its sorted arrays are shared and never changed.
 */
final class AllocationChecker {
  private static final int[] NOTHING = {};

  private final Program program;
  private final InstructionList code;
  private final Blocks blocks;
  private final IntUnaryOperator physical;
  private final int[] writes;
  private final int[] fileOfPhysical = new int[Operand.FIRST_VIRTUAL];

  AllocationChecker(Program program, Blocks blocks, IntUnaryOperator physical) {
    this.program = program;
    this.blocks = blocks;
    this.physical = physical;
    code = program.code();
    writes = new int[program.registerCount()];
  }

  void check() {
    Arrays.fill(fileOfPhysical, -1);
    for (int at = 0; at < code.size(); at++) {
      for (int i = operandCount(at) - 1; i >= 0; i--) {
        int operand = code.operand(at, i);
        for (int register = Operand.index(operand); register < virtualEnd(operand); register++) {
          checkPlace(at, operand, register);
          writes[register] += i < code.resultCount(at) ? 1 : 0;
        }
      }
    }
    checkFlow(Program.VECTOR);
    checkFlow(Program.SCALAR);
  }

  private int operandCount(int at) {
    return code.opcode(at) == InstructionList.REMOVED ? 0 : code.operandCount(at);
  }

  private static int virtualEnd(int operand) {
    return Operand.isVirtual(operand) ? Operand.index(operand) + Operand.dwords(operand) : 0;
  }

  private void checkPlace(int at, int operand, int register) {
    int first = physical.applyAsInt(Operand.index(operand));
    int own = physical.applyAsInt(register);
    int file = program.file(register);
    require(
        own == first + register - Operand.index(operand), at, "its registers are not consecutive");
    require(
        code.opcode(at) < 0 || first % program.alignment(file, Operand.dwords(operand)) == 0,
        at,
        "its registers are not aligned");
    require(
        (own < Operand.FIRST_VGPR) == (file == Program.SCALAR) && own >= 0,
        at,
        "a register is in the wrong file");
    require(
        program.fixedAt(register) < 0 || program.fixedAt(register) == own,
        at,
        "an entry register has moved");
    require(
        fileOfPhysical[own] < 0 || fileOfPhysical[own] == file,
        at,
        "a whole-wave value shares a register");
    fileOfPhysical[own] = file;
  }

  /** Follows the edges of one kind, for the registers that live along them. */
  private void checkFlow(int edgeKind) {
    int[] @Nullable [][] after = new int[blocks.count()][][];
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int block = 0; block < blocks.count(); block++) {
        int[][] state = stateBefore(block, edgeKind, after);
        if (state.length != 0) {
          // States only shrink, so what is missing now is missing in the end.
          for (int at = blocks.start(block); at < blocks.end(block); at++) {
            step(at, state, edgeKind);
          }
          changed |= !Arrays.deepEquals(state, after[block]);
          after[block] = state;
        }
      }
    }
  }

  /** Empty for a block that nothing has reached yet. */
  private int[][] stateBefore(int block, int edgeKind, int[] @Nullable [][] after) {
    int[][] state = new int[block == 0 ? Operand.FIRST_VIRTUAL : 0][];
    Arrays.fill(state, NOTHING);
    for (int edge = blocks.firstEdge(block, edgeKind);
        edge != Blocks.NO_EDGE;
        edge = blocks.nextEdge(edge)) {
      int[][] incoming = after[blocks.source(edge)];
      if (incoming != null && state.length == 0) {
        state = incoming.clone();
      } else if (incoming != null) {
        for (int own = 0; own < state.length; own++) {
          int[] other = incoming[own];
          state[own] =
              other == state[own]
                  ? other
                  : Arrays.stream(state[own]).filter(register -> holds(other, register)).toArray();
        }
      }
    }
    return state;
  }

  private static boolean holds(int[] registers, int register) {
    return Arrays.binarySearch(registers, register) >= 0;
  }

  private static int[] union(int[] registers, int... more) {
    return IntStream.concat(Arrays.stream(registers), Arrays.stream(more))
        .sorted()
        .distinct()
        .toArray();
  }

  private void step(int at, int[][] state, int edgeKind) {
    for (int i = operandCount(at) - 1; i >= 0; i--) {
      int operand = code.operand(at, i);
      for (int register = Operand.index(operand); register < virtualEnd(operand); register++) {
        if ((program.file(register) == Program.VECTOR) != (edgeKind == Program.VECTOR)) {
          continue;
        }
        if (i < code.resultCount(at)) {
          write(at, register, state);
        } else {
          require(
              holds(state[physical.applyAsInt(register)], register),
              at,
              "it reads a value that is not in its register");
        }
      }
    }
  }

  private void write(int at, int register, int[][] state) {
    for (int own = 0; writes[register] > 1 && own < state.length; own++) {
      if (holds(state[own], register)) {
        state[own] = Arrays.stream(state[own]).filter(other -> other != register).toArray();
      }
    }
    int own = physical.applyAsInt(register);
    int source = code.opcode(at) == InstructionList.COPY ? code.operand(at, 1) : Operand.OFF;
    if (code.opcode(at) == InstructionList.DEFINE) {
      state[own] = union(state[own], register);
    } else if (Operand.isVirtual(source)
        && program.file(Operand.index(source)) == program.file(register)) {
      int[] copied = state[physical.applyAsInt(Operand.index(source))];
      // A copy of the value that is there already changes nothing.
      boolean isThere = Arrays.stream(state[own]).anyMatch(other -> holds(copied, other));
      state[own] = union(isThere ? union(copied, state[own]) : copied, register);
    } else {
      state[own] = new int[] {register};
    }
  }

  private void require(boolean holds, int at, String problem) {
    if (!holds) {
      String name = code.opcode(at) >= 0 ? code.info(at).name() : "a pseudo-instruction";
      throw new IllegalStateException(
          "register allocation is wrong at " + name + " (position " + at + "): " + problem);
    }
  }
}
