package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.machine.Operand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Verifies machine code and its allocation without the live ranges: on every path, each register
 * that is read was written before, and nothing else has been put in its physical register since.
 */
final class AllocationChecker {
  private final Program program;
  private final InstructionList code;
  private final Blocks blocks;
  private final IntUnaryOperator physical;

  /** The virtual registers in each physical one. */
  private final Map<Integer, BitSet> tenants = new HashMap<>();

  /** For a register that is written once, by a copy: what it is a copy of. */
  private final Map<Integer, Integer> originals = new HashMap<>();

  AllocationChecker(Program program, Blocks blocks, IntUnaryOperator physical) {
    this.program = program;
    this.blocks = blocks;
    this.physical = physical;
    code = program.code();
  }

  void check() {
    int[] writes = new int[program.registerCount()];
    for (int at = 0; at < code.size(); at++) {
      for (int i = 0;
          code.opcode(at) != InstructionList.REMOVED && i < code.operandCount(at);
          i++) {
        int operand = code.operand(at, i);
        for (int register : registers(operand)) {
          checkPlace(at, operand, register);
          writes[register] += i < code.resultCount(at) ? 1 : 0;
        }
      }
    }
    for (int at = 0; at < code.size(); at++) {
      if (isRegisterCopy(at)
          && writes[Operand.index(code.operand(at, 0))] == 1
          && writes[Operand.index(code.operand(at, 1))] == 1) {
        originals.put(
            Operand.index(code.operand(at, 0)), original(Operand.index(code.operand(at, 1))));
      }
    }
    checkFlow(Program.VECTOR);
    checkFlow(Program.SCALAR);
  }

  private static List<Integer> registers(int operand) {
    List<Integer> registers = new ArrayList<>();
    for (int d = 0; Operand.isVirtual(operand) && d < Operand.dwords(operand); d++) {
      registers.add(Operand.index(operand) + d);
    }
    return registers;
  }

  private boolean isRegisterCopy(int at) {
    return code.opcode(at) == InstructionList.COPY && Operand.isVirtual(code.operand(at, 1));
  }

  private int original(int register) {
    return originals.getOrDefault(register, register);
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
    BitSet others = tenants.computeIfAbsent(own, unused -> new BitSet());
    require(
        others.isEmpty() || program.file(others.nextSetBit(0)) == file,
        at,
        "a whole-wave value shares a register");
    others.set(register);
  }

  /** Follows the edges of one kind, for the registers that live along them. */
  private void checkFlow(int edgeKind) {
    @Nullable BitSet[] intactAfter = new BitSet[blocks.count()];
    boolean isFinal = false;
    for (boolean changed = true; changed || !isFinal; ) {
      isFinal = !changed;
      changed = false;
      for (int block = 0; block < blocks.count(); block++) {
        BitSet intact = block == 0 ? new BitSet() : null;
        for (int edge = blocks.firstEdge(block, edgeKind);
            edge != Blocks.NO_EDGE;
            edge = blocks.nextEdge(edge)) {
          BitSet incoming = intactAfter[blocks.source(edge)];
          if (incoming != null && intact == null) {
            intact = (BitSet) incoming.clone();
          } else if (incoming != null && intact != null) {
            intact.and(incoming);
          }
        }
        if (intact != null) {
          for (int at = blocks.start(block); at < blocks.end(block); at++) {
            step(at, intact, edgeKind, isFinal);
          }
          changed |= !intact.equals(intactAfter[block]);
          intactAfter[block] = intact;
        }
      }
    }
  }

  private void step(int at, BitSet intact, int edgeKind, boolean reports) {
    for (int i = code.opcode(at) == InstructionList.REMOVED ? -1 : code.operandCount(at) - 1;
        i >= 0;
        i--) {
      for (int register : registers(code.operand(at, i))) {
        if ((program.file(register) == Program.VECTOR) != (edgeKind == Program.VECTOR)) {
          continue;
        }
        if (i >= code.resultCount(at)) {
          require(
              !reports || intact.get(register), at, "it reads a value that is not in its register");
        } else {
          overwrite(at, register, intact);
          intact.set(register);
        }
      }
    }
  }

  /** A copy spares the register's other values only if they are the copied one. */
  private void overwrite(int at, int register, BitSet intact) {
    int own = physical.applyAsInt(register);
    int source = isRegisterCopy(at) ? Operand.index(code.operand(at, 1)) : -1;
    if (code.opcode(at) != InstructionList.DEFINE
        && (source < 0 || physical.applyAsInt(source) != own)) {
      BitSet others = tenants.getOrDefault(own, new BitSet());
      for (int other = others.nextSetBit(0); other >= 0; other = others.nextSetBit(other + 1)) {
        if (source < 0 || original(other) != original(source)) {
          intact.clear(other);
        }
      }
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
