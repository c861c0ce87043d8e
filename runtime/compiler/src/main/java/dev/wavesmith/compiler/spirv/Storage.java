package dev.wavesmith.compiler.spirv;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Loads and stores through a {@link Pointer}, a scalar at a time. */
final class Storage extends ReaderPart {
  static final int BUFFER_DESCRIPTOR_DWORDS = 4;

  private final Variables variables;
  private final ConstantTables tables;
  private final Invocation invocation;
  private final Waterfall waterfall;

  Storage(Context context, Variables variables, ConstantTables tables, Invocation invocation) {
    super(context);
    this.variables = variables;
    this.tables = tables;
    this.invocation = invocation;
    waterfall = context.waterfall;
  }

  /** Pushes the scalars that a pointer points to. */
  void load(Pointer from, int qualifiers) {
    if (from.variable.memory == Memory.HANDLE) {
      loadHandles(from);
      return;
    } else if (from.variable.memory == Memory.GENERIC) {
      inEachMemory(from, from.type, known -> load(known, qualifiers));
      return;
    }
    int base = prepare(from);
    for (int i = 0; i < from.type.scalars; i++) {
      int all = qualifiers | from.qualifiers | layout.qualifiers(i);
      values.push(loadPieces(from, base, layout.offset(i), layout.width(i), all));
    }
  }

  /** One image or sampler, or an array of them. */
  private void loadHandles(Pointer from) {
    in.require(from.texel == null, "only an atomic can use a pointer to a texel");
    values.requireData(from.type);
    in.spend(from.type.scalars);
    from.variable.isUsed = true;
    int scalarsOfOne = from.type.innermost().scalars;
    int count = from.type.scalars / scalarsOfOne;
    int first = from.descriptorIndex == Nir.NONE ? b.int32(0) : from.descriptorIndex;
    for (int element = 0; element < count; element++) {
      int index = count == 1 ? first : b.iadd(b.imul(first, b.int32(count)), b.int32(element));
      for (int i = 0; i < scalarsOfOne; i += ImageUse.HANDLE_SCALARS) {
        values.push(b.int32(from.variable.number));
        values.push(index);
        values.push(b.int32(from.qualifiers));
      }
    }
  }

  /** Stores the scalars from a position on, which must have the pointer's type. */
  void store(Pointer to, int first, int qualifiers) {
    if (to.variable.memory == Memory.GENERIC) {
      inEachMemory(to, null, known -> store(known, first, qualifiers));
      return;
    }
    int base = prepare(to);
    for (int i = 0; i < to.type.scalars; i++) {
      int all = qualifiers | to.qualifiers | layout.qualifiers(i);
      storePieces(to, base, layout.offset(i), values.at(first + i), all);
    }
  }

  /** Runs an access for each memory that a generic pointer can lead to. It pushes any result. */
  void inEachMemory(Pointer generic, @Nullable Type result, Consumer<Pointer> access) {
    int address = offset(generic, 0);
    int variable = result == null ? Nir.NONE : variables.newLocal(result);
    Pointer known = new Pointer();
    for (Variable memory :
        List.of(KernelPointers.ANY_SHARED, KernelPointers.ANY_PRIVATE, Variable.DEVICE_MEMORY)) {
      boolean isLast = memory.memory == Memory.DEVICE;
      if (!isLast) {
        int base =
            memory.memory == Memory.SHARED
                ? KernelPointers.SHARED_BASE
                : KernelPointers.PRIVATE_BASE;
        b.beginIf(hasBase(address, base));
      }
      known.pointAt(memory);
      known.type = generic.type;
      known.qualifiers = generic.qualifiers;
      known.dynamicOffset = isLast ? address : b.dword(address, 0);
      access.accept(known);
      if (result != null) {
        storeLocal(variable, result, values.top() - result.scalars);
      }
      if (!isLast) {
        b.beginElse();
      }
    }
    b.end();
    b.end();
    if (result != null) {
      loadLocal(variable, result);
    }
  }

  /** Whether a kernel's pointer, as a number, has one of the bases of {@link KernelPointers}. */
  int hasBase(int number, int base) {
    return b.ieq(b.dword(number, 1), b.int32(base));
  }

  /** Moves a pointer by a signed count of some bytes. */
  void advance(Pointer pointer, int count, int stride) {
    if (b.nir().isConstant(count)) {
      pointer.constantOffset += Bits.signExtend(b.nir().bits(count), b.nir().width(count)) * stride;
      return;
    }
    int width = pointer.offsetWidth();
    int bytes = b.signResized(width, count);
    if (stride != 1) {
      bytes = b.imul(bytes, b.constant(width, stride));
    }
    pointer.dynamicOffset =
        pointer.dynamicOffset == Nir.NONE ? bytes : b.iadd(pointer.dynamicOffset, bytes);
  }

  UnsupportedFeatureException unsupported(Variable variable) {
    return in.unsupported(
        "a variable of storage class", StorageClass.name(variable.number), variable.number);
  }

  /** Pushes the scalars of a whole local variable. */
  void loadLocal(int variable, Type type) {
    layout.listNatural(type);
    for (int i = 0; i < type.scalars; i++) {
      values.push(b.loadVariable(layout.width(i), variable, b.int32(layout.offset(i))));
    }
  }

  void storeLocal(int variable, Type type, int first) {
    layout.listNatural(type);
    for (int i = 0; i < type.scalars; i++) {
      b.storeVariable(variable, b.int32(layout.offset(i)), values.at(first + i));
    }
  }

  /** Lists the scalars, and gives what they share: a descriptor, a number or an offset. */
  private int prepare(Pointer pointer) {
    Variable variable = pointer.variable;
    if (variable.memory == Memory.UNSUPPORTED) {
      throw unsupported(variable);
    }
    layout.list(pointer.type, variable.hasExplicitLayout(), pointer.matrices);
    return switch (variable.memory) {
      case BUFFER -> descriptor(pointer);
      case LOCAL, SHARED -> variables.place(variable);
      default -> variable.number;
    };
  }

  /** A buffer's descriptor. It is uniform, which may open a {@link Waterfall}. */
  int descriptor(Pointer pointer) {
    if (pointer.descriptor == null) {
      return descriptor(
          BUFFER_DESCRIPTOR_DWORDS * Integer.SIZE,
          pointer.variable.number,
          descriptorIndex(pointer));
    }
    int[] dwords = pointer.descriptor.clone();
    waterfall.open(dwords);
    return b.pack128(dwords[0], dwords[1], dwords[2], dwords[3]);
  }

  /** The same for an element of any resource. */
  int descriptor(int bits, int resource, int index) {
    return b.resource(bits, resource, uniformIndex(index), 0);
  }

  /** An index into an array of descriptors that the lanes from here on share. */
  int uniformIndex(int index) {
    // Producers differ in which id they decorate, so a decoration anywhere counts.
    if (!decorations.hasNonUniform() || b.nir().isConstant(index)) {
      return index;
    }
    int[] shared = {index};
    waterfall.open(shared);
    return shared[0];
  }

  /** Each lane's own descriptor of a buffer. */
  int[] descriptorDwords(Pointer pointer) {
    if (pointer.descriptor != null) {
      return pointer.descriptor;
    }
    int descriptor = descriptor(pointer);
    int[] dwords = new int[BUFFER_DESCRIPTOR_DWORDS];
    Arrays.setAll(dwords, i -> b.dword(descriptor, i));
    waterfall.close();
    return dwords;
  }

  /** The bytes from what a pointer of some type points at to the next such element. */
  int neighbourStride(Pointer pointer, Type pointerType) {
    Memory memory = pointer.variable.memory;
    if (types.areKernels()) {
      return pointer.type.naturalBytes;
    } else if (memory != Memory.DEVICE
        && memory != Memory.SHARED
        && (memory != Memory.BUFFER || pointer.type.block || pointer.selectsDescriptor())) {
      throw in.unsupported("pointer arithmetic in this memory");
    }
    boolean explicit = pointer.variable.hasExplicitLayout();
    in.require(!explicit || pointerType.arrayStride != 0, "its pointer type needs an ArrayStride");
    return explicit ? pointerType.arrayStride : pointer.type.naturalBytes;
  }

  int descriptorIndex(Pointer pointer) {
    if (pointer.selectsDescriptor()) {
      throw in.unsupported("using a whole array of descriptors");
    }
    pointer.variable.isUsed = true;
    return pointer.descriptorIndex == Nir.NONE ? b.int32(0) : pointer.descriptorIndex;
  }

  /** The byte offset, or the device address, that lies {@code more} bytes after a pointer. */
  int offset(Pointer pointer, int more) {
    long constant = pointer.constantOffset + more;
    if (pointer.dynamicOffset != Nir.NONE && constant == 0) {
      return pointer.dynamicOffset;
    }
    int fixed = b.constant(pointer.offsetWidth(), constant);
    return pointer.dynamicOffset == Nir.NONE ? fixed : b.iadd(pointer.dynamicOffset, fixed);
  }

  int sharedOffset(Pointer pointer) {
    return offset(pointer, variables.place(pointer.variable));
  }

  /** Such an access is valid, and its effect is undefined. */
  private static boolean isKnownToBeOutside(Pointer pointer, int at, int width) {
    long start = pointer.constantOffset + at;
    return pointer.dynamicOffset == Nir.NONE
        && (start < 0 || start > pointer.variable.type.naturalBytes - (width + 7) / 8);
  }

  /** A scalar that is not aligned is put together from pieces that are. */
  private int loadPieces(Pointer from, int base, int at, int width, int qualifiers) {
    int piece = Qualifiers.widestAccess(qualifiers);
    if (width <= piece) {
      return loadScalar(from, base, at, width, qualifiers);
    }
    int whole = b.u2u(width, loadScalar(from, base, at, piece, qualifiers));
    for (int low = piece; low < width; low += piece) {
      int part = b.u2u(width, loadScalar(from, base, at + low / Byte.SIZE, piece, qualifiers));
      whole = b.ior(whole, b.ishl(part, b.int32(low)));
    }
    return whole;
  }

  private void storePieces(Pointer to, int base, int at, int value, int qualifiers) {
    int width = b.nir().width(value);
    int piece = Math.min(width, Qualifiers.widestAccess(qualifiers));
    for (int low = 0; low < width; low += piece) {
      int part = piece == width ? value : b.u2u(piece, b.ushr(value, b.int32(low)));
      storeScalar(to, base, at + low / Byte.SIZE, part, qualifiers);
    }
  }

  private int loadScalar(Pointer from, int base, int at, int width, int qualifiers) {
    Memory memory = from.variable.memory;
    if (memory == Memory.LOCAL || memory == Memory.TABLE || memory == Memory.BUILT_IN) {
      if (isKnownToBeOutside(from, at, width)) {
        return b.undefined(width);
      }
      if (memory == Memory.LOCAL) {
        return b.loadVariable(width, base, offset(from, at));
      }
      if (memory == Memory.BUILT_IN) {
        return invocation.load(from.variable, offset(from, at));
      }
      if (from.dynamicOffset == Nir.NONE) {
        return tables.scalarAt(from.variable.initializer, (int) from.constantOffset + at, width);
      }
    }
    int bits = loadBits(from, base, at, width == 1 ? 32 : width, qualifiers);
    return width == 1 ? b.ine(bits, b.int32(0)) : width < 32 ? b.u2u(width, bits) : bits;
  }

  private int loadBits(Pointer from, int base, int at, int width, int qualifiers) {
    return switch (from.variable.memory) {
      case BUFFER ->
          qualifiers == Qualifiers.READ_ONLY && !from.variable.hasWritableAlias
              ? b.loadConstantBuffer(width, base, offset(from, at))
              : b.loadBuffer(width, base, offset(from, at), Qualifiers.access(qualifiers));
      case CONSTANT -> {
        int number = offset(from, at);
        int inTables = b.iadd(b.tableAddress(), b.u2u(Long.SIZE, b.dword(number, 0)));
        int isTable = hasBase(number, KernelPointers.TABLE_BASE);
        yield b.loadUnchanged(width, b.bcsel(isTable, inTables, number));
      }
      case PRIVATE -> b.loadPrivate(width, offset(from, at));
      case PUSH_CONSTANT -> b.loadPushConstant(width, offset(from, at));
      case SHARED -> b.loadShared(width, offset(from, base + at), sharedAccess(qualifiers));
      case DEVICE -> b.loadGlobal(width, offset(from, at), Qualifiers.access(qualifiers));
      case TABLE ->
          b.loadTable(width, offset(from, tables.offsetOf(from.variable.initializer) + at));
      default -> throw in.invalid("this memory holds no numbers");
    };
  }

  private void storeScalar(Pointer to, int base, int at, int value, int qualifiers) {
    int width = b.nir().width(value);
    if (to.variable.memory == Memory.LOCAL) {
      if (!isKnownToBeOutside(to, at, width)) {
        b.storeVariable(base, offset(to, at), value);
      }
      return;
    }
    int bits = width == 1 ? b.b2i(32, value) : value;
    if (to.variable.memory == Memory.PRIVATE) {
      b.storePrivate(offset(to, at), bits);
      return;
    }
    requireWritable(to);
    switch (to.variable.memory) {
      case BUFFER -> b.storeBuffer(base, offset(to, at), bits, Qualifiers.access(qualifiers));
      case SHARED -> b.storeShared(offset(to, base + at), bits, sharedAccess(qualifiers));
      default -> b.storeGlobal(offset(to, at), bits, Qualifiers.access(qualifiers));
    }
  }

  /** Passes device addresses, and buffers and shared memory that are not read-only. */
  void requireWritable(Pointer pointer) {
    Memory memory = pointer.variable.memory;
    // glslang lets a shader write through a read-only reference, and drivers do as it says.
    in.require(
        memory == Memory.DEVICE
            || ((memory == Memory.BUFFER || memory == Memory.SHARED)
                && (pointer.qualifiers & Qualifiers.READ_ONLY) == 0),
        "it cannot write to this memory");
  }

  /** Shared memory has no caches, so it is always coherent. */
  private static int sharedAccess(int qualifiers) {
    return Qualifiers.access(qualifiers & ~Qualifiers.COHERENT);
  }
}
