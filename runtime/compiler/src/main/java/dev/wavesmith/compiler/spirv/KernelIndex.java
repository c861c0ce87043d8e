package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Op;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the declarations and functions that one kernel of a module needs, so that reading all its
 * kernels does not read the whole module for each. Most words that could be an id are taken for
 * one.
 */
final class KernelIndex {
  private static final int NONE = -1;

  /** The subject of the instructions that every kernel reads. No id is 0. */
  private static final int ALL_KERNELS = 0;

  private final Instruction in;

  /** By id: the last entry that defines, names or decorates it. */
  private final IntList heads = new IntList();

  // By entry
  private final IntList offsets = new IntList();
  private final IntList nexts = new IntList();

  /** Goes from the first declaration to the end of the module. */
  KernelIndex(Instruction in) {
    this.in = in;
    heads.fill(in.bound(), NONE);
    boolean hasFunctions = false;
    do {
      if (in.opcode() == Op.OpFunction) {
        hasFunctions = true;
        add(in.resultId());
        Functions.skip(in);
      } else if (hasFunctions) {
        Functions.requireDebugInformation(in);
      } else {
        add(subject());
      }
    } while (in.advance());
  }

  private void add(int id) {
    offsets.add(in.offset());
    heads.set(id, nexts.add(heads.get(id)));
  }

  private int subject() {
    return switch (in.opcode()) {
      case Op.OpDecorate -> in.word(2) == Decoration.BuiltIn ? ALL_KERNELS : in.id(1);
      case Op.OpName, Op.OpMemberName, Op.OpMemberDecorate, Op.OpString -> in.id(1);
      case Op.OpUndef,
          Op.OpConstant,
          Op.OpConstantNull,
          Op.OpConstantComposite,
          Op.OpSpecConstantOp,
          Op.OpVariable,
          Op.OpExtInst ->
          in.resultId();
      default ->
          in.opcode() >= Op.OpTypeVoid && in.opcode() <= Op.OpTypeForwardPointer
              ? in.id(1)
              : ALL_KERNELS;
    };
  }

  /** The offsets of what an entry point's function needs, in the module's order. */
  int[] neededBy(int function) {
    IntList needed = new IntList();
    BitSet seen = new BitSet();
    need(ALL_KERNELS, seen, needed);
    need(function, seen, needed);
    for (int next = 0; next < needed.size(); next++) {
      in.moveTo(needed.get(next));
      boolean isFunction = in.opcode() == Op.OpFunction;
      do {
        for (int index = 1, end = endOfUses(); index < end; index++) {
          need(in.word(index), seen, needed);
        }
      } while (isFunction && in.opcode() != Op.OpFunctionEnd && in.advance());
    }
    int[] sorted = Arrays.copyOf(needed.array(), needed.size());
    Arrays.sort(sorted);
    return sorted;
  }

  /** No word from here on names anything that the current instruction needs. */
  private int endOfUses() {
    return switch (in.opcode()) {
      case Op.OpName, Op.OpMemberName, Op.OpString, Op.OpMemberDecorate, Op.OpGroupDecorate -> 0;
      case Op.OpDecorate, Op.OpConstant, Op.OpLine -> Math.min(2, in.length());
      default -> in.length();
    };
  }

  private void need(int id, BitSet seen, IntList needed) {
    if (id >= 0 && id < heads.size() && !seen.get(id)) {
      seen.set(id);
      for (int entry = heads.get(id); entry != NONE; entry = nexts.get(entry)) {
        needed.add(offsets.get(entry));
      }
    }
  }
}
