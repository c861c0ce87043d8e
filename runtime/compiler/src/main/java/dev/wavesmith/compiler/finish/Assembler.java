package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.DualFormat;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.SourceLines;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.Packer;
import dev.wavesmith.generated.machine.Roles;
import dev.wavesmith.generated.machine.Target;
import org.jspecify.annotations.Nullable;

/** Encodes a program, and makes long jumps of the branches that do not reach their labels. */
public final class Assembler {
  private final Program program;
  private final Roles roles;
  private final Packer packer;
  private final @Nullable DualFormat pairs;
  private final IntList words;

  /** In dwords: of each label, and of each instruction. */
  private final IntList labelOffsets = new IntList();

  private final IntList offsets = new IntList();
  private final IntList isLong = new IntList();
  private boolean hasLongJumps;
  private @Nullable Listing listing;
  private int line;

  public Assembler(Target target, Program program, Roles roles) {
    this.program = program;
    this.roles = roles;
    packer = new Packer(program.hardware, target.encoder());
    pairs = program.pairs;
    words = packer.words();
  }

  /** Tells a listing, or none, about each instruction that is encoded from now on. */
  public void recordIn(@Nullable Listing newListing) {
    listing = newListing;
  }

  /** The scalar registers that the last program needs, given those that were allocated. */
  public int sgprs(int allocated) {
    return hasLongJumps
        ? Math.max(allocated, program.parameters.longJumpRegister() + 2)
        : allocated;
  }

  public IntList assemble() {
    InstructionList in = program.takeCode();
    labelOffsets.fill(program.labelCount(), 0);
    offsets.fill(in.size(), 0);
    isLong.fill(in.size(), 0);
    hasLongJumps = false;
    do {
      layOut(in);
    } while (lengthenBranches(in));
    for (int at = 0; at < in.size(); at++) {
      if (InstructionList.isBranch(in.opcode(at))) {
        int end = words.size();
        branch(in, at, labelOffsets.get(in.label(at)) - offsets.get(at));
        System.arraycopy(words.array(), end, words.array(), offsets.get(at), words.size() - end);
        words.truncate(end);
      }
    }
    return words;
  }

  /** Pads the code that was assembled last. */
  public void padTo(int bytes) {
    line = SourceLines.NONE;
    roles.padCode();
    packEmitted();
    for (int filler = words.last(); words.size() * Integer.BYTES < bytes; ) {
      words.add(filler);
    }
  }

  /** Encodes everything, with branches of the right size but not yet the right distance. */
  private void layOut(InstructionList in) {
    words.clear();
    for (int at = 0; at < in.size(); at++) {
      offsets.set(at, words.size());
      line = in.lines().of(at);
      if (in.opcode(at) >= 0) {
        pack(in, at);
      } else if (in.opcode(at) == InstructionList.LABEL) {
        labelOffsets.set(in.label(at), words.size());
      } else {
        branch(in, at, isLong.get(at) * 2 * program.parameters.branchReach());
      }
    }
  }

  private boolean lengthenBranches(InstructionList in) {
    boolean changed = false;
    // Past the first round a margin keeps each new long jump from pushing out just one more.
    int reach = program.parameters.branchReach() / (hasLongJumps ? 2 : 1);
    boolean isOutOfReach = false;
    for (int at = 0; at < in.size() && !isOutOfReach; at++) {
      isOutOfReach = isShortBeyond(in, at, program.parameters.branchReach());
    }
    for (int at = 0; at < in.size() && isOutOfReach; at++) {
      if (isShortBeyond(in, at, reach)) {
        isLong.set(at, 1);
        changed = true;
      }
    }
    hasLongJumps |= changed;
    return changed;
  }

  private boolean isShortBeyond(InstructionList in, int at, int reach) {
    return InstructionList.isBranch(in.opcode(at))
        && isLong.get(at) == 0
        && Math.abs(labelOffsets.get(in.label(at)) - offsets.get(at) - 1) > reach;
  }

  /** Appends a branch over {@code distance} dwords from its own start. */
  private void branch(InstructionList in, int at, int distance) {
    int kind = in.opcode(at);
    if (isLong.get(at) == 0) {
      shortBranch(kind, distance - 1);
      return;
    }
    int start = words.size();
    if (kind != InstructionList.GO_TO) {
      // The opposite branch skips the jump, whose length is known once it has been encoded.
      longJump(distance);
      int length = words.size() - start;
      words.truncate(start);
      shortBranch(InstructionList.opposite(kind), length);
    }
    longJump(distance - (words.size() - start));
  }

  private void longJump(int distance) {
    int pair = program.parameters.longJumpRegister();
    roles.longJump(
        Operand.register(pair, 2),
        Operand.register(pair, 1),
        Operand.register(pair + 1, 1),
        program.scc,
        Integer.toUnsignedLong((distance - 1) * Integer.BYTES));
    packEmitted();
  }

  private void shortBranch(int kind, int skipped) {
    long target = skipped & 0xffff;
    switch (kind) {
      case InstructionList.GO_TO -> roles.goTo(target);
      case InstructionList.IF_SCC_SET -> roles.branchIfSet(target, program.scc);
      case InstructionList.IF_SCC_CLEAR -> roles.branchIfClear(target, program.scc);
      case InstructionList.IF_NO_LANES -> roles.branchIfNoLanes(target);
      default -> roles.branchIfAnyLanes(target);
    }
    packEmitted();
  }

  private void packEmitted() {
    InstructionList emitted = program.code();
    for (int at = 0; at < emitted.size(); at++) {
      pack(emitted, at);
    }
    emitted.truncate(0);
  }

  private void pack(InstructionList code, int at) {
    if (listing != null) {
      listing.add(
          words.size() * Integer.BYTES, program.tableOpcode(code, at), code.origin(at), line);
    }
    if (pairs != null && code.opcode(at) == program.dualOpcode) {
      pairs.pack(code, at, words);
      return;
    }
    for (int i = code.operandCount(at) - 1; i > -1; i--) {
      int operand = code.operand(at, i);
      packer.setOperand(i, operand, Operand.isConstant(operand) ? program.bits(operand) : 0);
    }
    packer.pack(code.opcode(at));
  }
}
