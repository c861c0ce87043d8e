package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.Arrays;

/**
 * Replaces each group of neighbouring loads or stores by one wide access, drops the loads whose
 * value is known, and trims texels.
 */
final class AccessMerger extends Rebuilder {
  private static final int MAX_DWORDS = 4;

  private final AccessGroups groups;
  private final KnownMemory known = new KnownMemory();
  private final TexelTrimmer texels = new TexelTrimmer(this);
  private final IntList wideLoads = new IntList();
  private final int[] operands = new int[MAX_DWORDS + 1];
  private final int[] dwords = new int[MAX_DWORDS];

  AccessMerger(NirBuilder builder) {
    super(builder);
    groups = new AccessGroups(builder.nir());
  }

  @Override
  void prepare() {
    known.analyze(source, live);
    groups.analyze(source, live, known);
    texels.reset();
    wideLoads.fill(groups.count(), Nir.NONE);
  }

  @Override
  int rebuild(int value) {
    int group = groups.groupOf(value);
    if (known.sourceOf(value) != Nir.NONE) {
      return valueOf(known.sourceOf(value));
    } else if (group == AccessGroups.NO_GROUP) {
      return TexelTrimmer.takes(source.op(value)) ? texels.rebuild(value) : copy(value);
    }
    boolean isStore = groups.shape(value).isStore();
    if (groups.leader(group) == value) {
      wideLoads.set(group, wideAccess(group, value, isStore ? packedData(group) : Nir.NONE));
    }
    return isStore ? Nir.NONE : partOfLoad(group, value);
  }

  private int valueOf(int access) {
    MemoryOps.Shape shape = groups.shape(access);
    if (!shape.isStore()) {
      return map(access);
    }
    int stored = mapOperand(access, shape.value());
    return shape.bytes() < Integer.BYTES ? builder.u2u(Integer.SIZE, stored) : stored;
  }

  private int wideAccess(int group, int leader, int data) {
    MemoryOps.Shape shape = groups.shape(leader);
    int count = source.operandCount(leader);
    for (int i = 0; i < count; i++) {
      operands[i] = mapOperand(leader, i);
    }
    int offset = operands[shape.offset()];
    long back = (long) groups.displacement(groups.member(group, 0)) - groups.displacement(leader);
    operands[shape.offset()] =
        builder.iadd(offset, builder.constant(builder.nir().width(offset), back));
    if (data != Nir.NONE) {
      operands[shape.value()] = data;
    }
    return builder.build(shape.byBytes().get(groups.bytes(group)), operands, count);
  }

  private int offsetInGroup(int group, int member) {
    return groups.displacement(member) - groups.displacement(groups.member(group, 0));
  }

  private int partOfLoad(int group, int load) {
    int offset = offsetInGroup(group, load);
    int bytes = groups.shape(load).bytes();
    int low = dword(wideLoads.get(group), offset / 4);
    if (bytes == Long.BYTES) {
      return builder.pack64(low, dword(wideLoads.get(group), offset / 4 + 1));
    }
    return bytes == 4
        ? low
        : builder.ubfe(low, builder.int32(offset % 4 * 8), builder.int32(bytes * 8));
  }

  private int dword(int value, int index) {
    return builder.nir().width(value) == 32 ? value : builder.dword(value, index);
  }

  private int packedData(int group) {
    Arrays.fill(dwords, builder.int32(0));
    for (int i = 0; i < groups.memberCount(group); i++) {
      int offset = offsetInGroup(group, groups.member(group, i));
      int data = data(group, i);
      int width = builder.nir().width(data);
      if (width >= 32) {
        for (int part = 0; part < width / 32; part++) {
          dwords[offset / 4 + part] = dword(data, part);
        }
      } else if (width == 16 && offset % 4 == 0 && builder.nir().width(data(group, i + 1)) == 16) {
        dwords[offset / 4] = builder.pack32(data, data(group, ++i));
      } else {
        dwords[offset / 4] =
            builder.ior(
                dwords[offset / 4],
                builder.ishl(builder.u2u(32, data), builder.int32(offset % 4 * 8)));
      }
    }
    return switch (groups.bytes(group)) {
      case 8 -> builder.pack64(dwords[0], dwords[1]);
      case 12 -> builder.pack96(dwords[0], dwords[1], dwords[2]);
      case 16 -> builder.pack128(dwords[0], dwords[1], dwords[2], dwords[3]);
      default -> builder.u2u(8 * groups.bytes(group), dwords[0]);
    };
  }

  private int data(int group, int index) {
    int store = groups.member(group, index);
    return mapOperand(store, groups.shape(store).value());
  }
}
