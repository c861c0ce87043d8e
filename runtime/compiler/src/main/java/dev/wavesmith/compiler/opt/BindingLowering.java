package dev.wavesmith.compiler.opt;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.WorkgroupIds;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.EntryRegister;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says where things are: bindings, push constants and counts among the arguments, ids in the entry
 * registers, constant tables beside the code, and the remaining variables in scratch memory.
 */
final class BindingLowering extends Rebuilder {
  private static final int QUAD_DWORDS = 4;
  private static final int QUAD_BYTES = 16;
  private static final int WIDEST_LOAD_QUADS = 4;

  /** More arguments than this would crowd the scalar registers if all were loaded at the start. */
  private static final int MAX_PRELOADED_DWORDS = 56;

  private record Input(Shader shader, ArgumentLayout layout) {}

  boolean keepsWorkgroupIds;

  private final WorkgroupIds workgroupIds;
  private @Nullable Input input;

  /** For each four dwords of the arguments, a bit for each that is read at a known offset. */
  private final IntList usedDwords = new IntList();

  /** For each such quad that was loaded at the start: the load, and the load's first dword. */
  private final IntList preloads = new IntList();

  private final IntList preloadStarts = new IntList();
  private final IntList scratchOffsets = new IntList();
  private long scratchBytes;
  private boolean writesDeviceMemory;

  BindingLowering(NirBuilder builder, WorkgroupIds workgroupIds) {
    super(builder);
    this.workgroupIds = workgroupIds;
  }

  /** Rebuilds a shader, and returns the bytes of scratch memory that each invocation needs. */
  long lower(Nir from, Nir to, Shader shader, ArgumentLayout layout) {
    input = new Input(shader, layout);
    scratchBytes = 0;
    scratchOffsets.fill(shader.variableBytes().size(), -1);
    run(from, to);
    return scratchBytes;
  }

  private Shader shader() {
    return Objects.requireNonNull(input).shader();
  }

  private ArgumentLayout layout() {
    return Objects.requireNonNull(input).layout();
  }

  @Override
  void prepare() {
    int quads = layout().bytes() / QUAD_BYTES;
    int[] used = usedDwords.fill(quads, 0);
    writesDeviceMemory = false;
    int usedCount = survey(used);
    preloads.fill(quads, Nir.NONE);
    preloadStarts.fill(quads, 0);
    for (int quad = 0; usedCount <= MAX_PRELOADED_DWORDS && quad < quads; ) {
      quad += used[quad] == 0 ? 1 : preload(quad);
    }
  }

  /** Marks the dwords of the arguments that are read, and counts them. */
  private int survey(int[] used) {
    int usedCount = 0;
    for (int at = 0; at < source.size(); at++) {
      writesDeviceMemory |= MemoryOps.writesAddressableMemory(source.op(at));
      int offset =
          !source.has(at, OpTable.FOLDABLE | OpTable.STRUCTURAL) && live.isLive(at)
              ? knownOffset(at)
              : -1;
      if (offset >= 0) {
        for (int dword = offset / 4; dword <= (offset + argumentBytes(at) - 1) / 4; dword++) {
          usedCount += (~used[dword / QUAD_DWORDS] >> (dword % QUAD_DWORDS)) & 1;
          used[dword / QUAD_DWORDS] |= 1 << (dword % QUAD_DWORDS);
        }
      }
    }
    return usedCount;
  }

  /** The offset among the arguments that an instruction reads, if that is fixed; otherwise -1. */
  private int knownOffset(int value) {
    int op = source.op(value);
    if (op == Ops.WORKGROUP_COUNT) {
      return layout().workgroupCountOffset(source.constantOperand(value, 0));
    } else if (op == Ops.RESOURCE_128 || op == Ops.RESOURCE_256) {
      int resource = source.constantOperand(value, 0);
      if (layout().isLiteral(resource)) {
        return -1;
      }
      int inline =
          layout().offset(resource)
              + layout().partOffset(resource, source.constantOperand(value, 2));
      return isArray(resource) ? layout().offset(resource) : op == Ops.RESOURCE_128 ? inline : -1;
    } else if (isOfFamily(op, Ops.LOAD_PUSH_CONSTANT_32)
        && source.isConstant(source.operand(value, 0))) {
      long offset = source.bits(source.operand(value, 0));
      int bytes = argumentBytes(value);
      return offset + bytes <= layout().bytes() && offset % Math.min(bytes, 4) == 0
          ? (int) offset
          : -1;
    }
    return -1;
  }

  private int argumentBytes(int value) {
    MemoryOps.Shape load = MemoryOps.shape(source.op(value));
    if (load != null) {
      return load.bytes();
    }
    return source.op(value) != Ops.WORKGROUP_COUNT && isArray(source.constantOperand(value, 0))
        ? Long.BYTES
        : source.width(value) / 8;
  }

  private static boolean isOfFamily(int op, int member) {
    MemoryOps.Shape shape = MemoryOps.shape(op);
    return shape != null
        && shape.family() == Objects.requireNonNull(MemoryOps.shape(member)).family();
  }

  private boolean isArray(int resource) {
    return shader().resources().get(resource).arrayLength() != Shader.Resource.SINGLE;
  }

  /** Loads the used quads from one on in as wide a piece as pays, and returns how many it took. */
  private int preload(int first) {
    int count = Math.min(WIDEST_LOAD_QUADS, usedDwords.size() - first);
    while (usedDwords.get(first + count - 1) == 0) {
      count--;
    }
    if (count == 3) {
      count = first + WIDEST_LOAD_QUADS <= usedDwords.size() ? WIDEST_LOAD_QUADS : 2;
    }
    int used = usedDwords.get(first);
    int lowest = Integer.numberOfTrailingZeros(used);
    boolean isSmall =
        count == 1 && used >> lowest <= 0b11 && (used >> lowest == 1 || lowest % 2 == 0);
    int start = first * QUAD_DWORDS + (isSmall ? lowest : 0);
    int load =
        loadArguments(32 * (isSmall ? Integer.bitCount(used) : count * QUAD_DWORDS), 4 * start);
    for (int quad = first; quad < first + count; quad++) {
      preloads.set(quad, load);
      preloadStarts.set(quad, start);
      // The parts are named here too, so that no loop makes them look like its own results.
      for (int left = usedDwords.get(quad); left != 0; left &= left - 1) {
        argument(quad * QUAD_BYTES + 4 * Integer.numberOfTrailingZeros(left), 4);
      }
      if (usedDwords.get(quad) == 0b1111) {
        argument(quad * QUAD_BYTES, QUAD_BYTES);
      }
    }
    return count;
  }

  private int arguments() {
    return builder.entryScalar(64, EntryRegister.ARGUMENT_POINTER);
  }

  private int loadArguments(int width, int offset) {
    return builder.loadUniform(width, arguments(), builder.int32(offset));
  }

  /** The arguments at a known offset; a narrow one is zero-extended. */
  private int argument(int offset, int bytes) {
    if (bytes == Long.BYTES) {
      return builder.pack64(argument(offset, 4), argument(offset + 4, 4));
    }
    int quad = offset / QUAD_BYTES;
    boolean isPreloaded = preloads.get(quad) != Nir.NONE;
    int load = isPreloaded ? preloads.get(quad) : loadArguments(128, quad * QUAD_BYTES);
    int dword = offset / 4 - (isPreloaded ? preloadStarts.get(quad) : quad * QUAD_DWORDS);
    int width = builder.nir().width(load);
    if (bytes == QUAD_BYTES) {
      return width == 128 ? load : builder.quad(load, dword / QUAD_DWORDS);
    }
    int whole = width == 32 ? load : builder.dword(load, dword);
    return bytes == 4
        ? whole
        : builder.ubfe(whole, builder.int32(offset % 4 * 8), builder.int32(bytes * 8));
  }

  @Override
  int rebuild(int value) {
    return source.has(value, OpTable.FOLDABLE) ? copy(value) : place(value);
  }

  private int place(int value) {
    int op = source.op(value);
    int offset = knownOffset(value);
    if (op == Ops.RESOURCE_128 || op == Ops.RESOURCE_256) {
      return descriptor(value, offset);
    } else if (offset >= 0) {
      return argument(offset, argumentBytes(value));
    } else if (op == Ops.WORKGROUP_ID && !keepsWorkgroupIds) {
      return workgroupId(source.constantOperand(value, 0));
    } else if (op == Ops.LOCAL_ID) {
      return localId(source.constantOperand(value, 0));
    } else if (isOfFamily(op, Ops.LOAD_PUSH_CONSTANT_32)) {
      return builder.loadConstant(8 * argumentBytes(value), arguments(), mapOperand(value, 0));
    } else if (isOfFamily(op, Ops.LOAD_GLOBAL_32)
        && !writesDeviceMemory
        && MemoryOps.isPlainLoad(source, value)) {
      return builder.loadUnchanged(Byte.SIZE * argumentBytes(value), mapOperand(value, 0));
    } else if (isOfFamily(op, Ops.LOAD_TABLE_32)) {
      return tableEntry(value);
    } else if (op == Ops.VARIABLE_ADDRESS) {
      return scratchOffset(source.constantOperand(value, 0));
    } else if (isOfFamily(op, Ops.LOAD_PRIVATE_32)) {
      return builder.loadScratch(Byte.SIZE * argumentBytes(value), mapOperand(value, 0));
    } else if (isOfFamily(op, Ops.STORE_PRIVATE_32)) {
      return builder.storeScratch(mapOperand(value, 0), mapOperand(value, 1));
    }
    return VariablePromoter.isVariableAccess(source, value) ? scratchAccess(value) : copy(value);
  }

  private int descriptor(int value, int knownOffset) {
    int resource = source.constantOperand(value, 0);
    int part = layout().partOffset(resource, source.constantOperand(value, 2));
    if (layout().isLiteral(resource)) {
      IntBuffer words = layout().literal(resource);
      return builder.pack128(
          builder.int32(words.get()),
          builder.int32(words.get()),
          builder.int32(words.get()),
          builder.int32(words.get()));
    } else if (!isArray(resource)) {
      return knownOffset >= 0
          ? argument(knownOffset, QUAD_BYTES)
          : loadArguments(source.width(value), layout().offset(resource) + part);
    }
    int element = builder.imul(mapOperand(value, 1), builder.int32(layout().stride(resource)));
    return builder.loadUniform(
        source.width(value),
        argument(knownOffset, Long.BYTES),
        builder.iadd(element, builder.int32(part)));
  }

  private int workgroupId(int axis) {
    int register = builder.entryScalar(32, EntryRegister.WORKGROUP_X + axis);
    int bits = workgroupIds.bits(axis);
    return bits == Integer.SIZE
        ? register
        : builder.ubfe(register, builder.int32(workgroupIds.low(axis)), builder.int32(bits));
  }

  private int localId(int axis) {
    int size = shader().workgroupSize().get(axis);
    return size == 1 ? builder.int32(0) : builder.entryLocalId(axis, size - 1, shader().lastAxis());
  }

  private int tableEntry(int load) {
    int bytes = argumentBytes(load);
    int offset = mapOperand(load, 0);
    if (!builder.nir().isConstant(offset) || bytes > Long.BYTES) {
      return builder.loadConstant(8 * bytes, builder.tableAddress(), offset);
    }
    ByteBuffer tables = shader().tables();
    long at = builder.nir().bits(offset);
    long bits = 0;
    for (int i = 0; i < bytes && at + i < tables.limit(); i++) {
      bits |= Byte.toUnsignedLong(tables.get((int) at + i)) << (8 * i);
    }
    return builder.constant(source.width(load), bits);
  }

  private int scratchOffset(int variable) {
    if (scratchOffsets.get(variable) < 0) {
      scratchOffsets.set(variable, (int) Math.min(scratchBytes, Integer.MAX_VALUE));
      scratchBytes +=
          (shader().variableBytes().get(variable) + QUAD_BYTES - 1L) / QUAD_BYTES * QUAD_BYTES;
    }
    return builder.int32(scratchOffsets.get(variable));
  }

  private int scratchAccess(int access) {
    int offset =
        builder.iadd(mapOperand(access, 1), scratchOffset(source.constantOperand(access, 0)));
    int width = VariablePromoter.accessWidth(source, access);
    if (source.width(access) == 0) {
      int stored = mapOperand(access, 2);
      return builder.storeScratch(offset, width == 1 ? builder.b2i(32, stored) : stored);
    }
    int loaded = builder.loadScratch(width == 1 ? 32 : width, offset);
    return width == 1 ? builder.ine(loaded, builder.int32(0)) : builder.u2u(width, loaded);
  }
}
