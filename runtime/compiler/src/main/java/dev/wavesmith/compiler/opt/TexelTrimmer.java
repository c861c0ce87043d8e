package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.List;

/**
 * Narrows each read of a whole texel to the channels that are used. Such an operation has an
 * operand named {@code texel}, and an opcode for each number of dwords. With one named {@code
 * channels} it can give any of them, and otherwise the first ones.
 */
final class TexelTrimmer {
  private static final int DWORDS = 4;
  private static final int ALL = 0b1111;
  private static final int NO_OPERAND = -1;
  private static final boolean[] READS_WHOLE_TEXEL = readsOfWholeTexels();

  private final Rebuilder pass;
  private final int[] operands = new int[Rebuilder.MAX_OPERANDS];

  /** By value: its uses that take one dword, above a bit for each dword that they take. */
  private final IntList dwordUses = new IntList();

  TexelTrimmer(Rebuilder pass) {
    this.pass = pass;
  }

  private static boolean[] readsOfWholeTexels() {
    boolean[] reads = new boolean[Ops.TABLE.size()];
    for (int op = 0; op < reads.length; op++) {
      OpTable.Info info = Ops.TABLE.info(op);
      reads[op] =
          info.width() == DWORDS * Integer.SIZE
              && info.generics().equals(List.of(info.width()))
              && MemoryOps.operand(info, "texel") != NO_OPERAND;
    }
    return reads;
  }

  static boolean takes(int op) {
    return READS_WHOLE_TEXEL[op];
  }

  void reset() {
    dwordUses.clear();
  }

  /** The new value of an instruction that it {@link #takes}. */
  int rebuild(int read) {
    Nir source = pass.source;
    int op = source.op(read);
    int chooser = MemoryOps.operand(Ops.TABLE.info(op), "channels");
    int used = usedChannels(read);
    int channels = chooser == NO_OPERAND ? 2 * Integer.highestOneBit(used) - 1 : used;
    if (used == 0 || channels == ALL) {
      return pass.copy(read);
    }
    NirBuilder builder = pass.builder;
    for (int i = 0; i < source.operandCount(read); i++) {
      operands[i] = i == chooser ? builder.int32(channels) : pass.mapOperand(read, i);
    }
    int count = Integer.bitCount(channels);
    int narrow =
        builder.build(withWidth(op, count * Integer.SIZE), operands, source.operandCount(read));
    for (int i = 0, next = 0; i < DWORDS; i++) {
      boolean isThere = (channels >> i & 1) != 0;
      operands[i] =
          !isThere
              ? builder.undefined(Integer.SIZE)
              : count == 1 ? narrow : builder.dword(narrow, next++);
    }
    return builder.pack128(operands[0], operands[1], operands[2], operands[3]);
  }

  private static int withWidth(int op, int width) {
    int other = 0;
    while (Ops.TABLE.width(other) != width
        || !Ops.TABLE.info(other).name().equals(Ops.TABLE.info(op).name())) {
      other++;
    }
    return other;
  }

  private int usedChannels(int read) {
    Nir source = pass.source;
    if (dwordUses.isEmpty()) {
      int[] uses = dwordUses.fill(source.size(), 0);
      for (int at = 0; at < source.size(); at++) {
        if (source.op(at) == Ops.DWORD_128 && pass.live.isLive(at)) {
          int whole = source.operand(at, 0);
          uses[whole] = (uses[whole] + (1 << DWORDS)) | 1 << source.constantOperand(at, 1);
        }
      }
    }
    int uses = dwordUses.get(read);
    return uses >> DWORDS == pass.live.uses(read) ? uses & ALL : ALL;
  }
}
