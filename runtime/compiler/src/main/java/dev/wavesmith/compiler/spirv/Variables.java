package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads OpVariable, and gives each variable its place when it is first used. */
final class Variables extends ReaderPart {
  private static final int SHARED_ALIGNMENT = 16;
  private static final int PRIVATE_ALIGNMENT = 16;

  private record Global(int id, Variable variable) {}

  private final ConstantArrays constantArrays;
  private final Resources resources;
  private final List<Global> globals = new ArrayList<>();
  private final IntList variableBytes = new IntList();
  private int localBytes;
  private int sharedBytes;
  private int pushConstantBytes;
  private boolean hasSharedBlocks;

  Variables(Context context, ConstantArrays constantArrays) {
    super(context);
    this.constantArrays = constantArrays;
    resources = new Resources(context);
  }

  Resources resources() {
    return resources;
  }

  void declareGlobal() {
    int storageClass = storageClass();
    in.require(storageClass != StorageClass.Function, "a Function variable must be in a function");
    Type type = types.result().element;
    Variable variable =
        types.areKernels()
            ? ofKernel(storageClass, type)
            : switch (storageClass) {
              case StorageClass.StorageBuffer, StorageClass.Uniform, StorageClass.UniformConstant ->
                  resources.declare(storageClass, type);
              case StorageClass.PushConstant -> pushConstants(type);
              case StorageClass.Private -> new Variable(Memory.LOCAL, type);
              case StorageClass.Workgroup -> shared(type);
              default -> builtInOrUnsupported(storageClass, type);
            };
    if (in.length() > 4) {
      variable.initializer = initializer(type);
      in.require(
          variable.memory == Memory.LOCAL
              || variable.memory == Memory.TABLE
              || (variable.memory == Memory.SHARED
                  && in.isDefinedBy(variable.initializer, Op.OpUndef))
              || variable.memory == Memory.UNSUPPORTED
              || (variable.memory == Memory.SHARED
                  && in.isDefinedBy(variable.initializer, Op.OpConstantNull)),
          "it cannot have this initializer");
    }
    if (variable.memory == Memory.TABLE && type.isNumbered) {
      // What it points to must have its place before this has one.
      values.first(variable.initializer);
    }
    values.definePointer(types.result()).pointAt(variable);
    globals.add(new Global(in.resultId(), variable));
    constantArrays.observe();
  }

  private Variable ofKernel(int storageClass, Type type) {
    if (storageClass == StorageClass.UniformConstant && in.length() > 4) {
      return new Variable(Memory.TABLE, type);
    }
    return storageClass == StorageClass.Workgroup
        ? shared(type)
        : builtInOrUnsupported(storageClass, type);
  }

  private int storageClass() {
    Type pointer = types.result();
    in.require(
        pointer.kind == Type.Kind.POINTER
            && pointer.storageClass == in.word(3)
            && !pointer.isAddress(),
        "its type must be a logical pointer of its storage class");
    return in.word(3);
  }

  private int initializer(Type type) {
    in.require(values.typeOf(in.id(4)).isSame(type), "its initializer has another type");
    return in.id(4);
  }

  private Variable pushConstants(Type type) {
    in.require(
        type.kind == Type.Kind.STRUCT && type.isData, "push constants must be a block with a size");
    int bytes = withinLimit(Layout.alignUp(type.explicitBytes, 4), "push constants");
    pushConstantBytes = Math.max(pushConstantBytes, bytes);
    return new Variable(Memory.PUSH_CONSTANT, type);
  }

  private Variable shared(Type type) {
    Variable variable = new Variable(Memory.SHARED, type);
    variable.qualifiers = decorations.qualifiers(in.resultId());
    variable.alignment = statedAlignment();
    // Blocks all start at 0, and alias each other.
    if (type.block) {
      hasSharedBlocks = true;
      variable.number = 0;
      sharedBytes = Math.max(sharedBytes, withinLimit(type.explicitBytes, "shared variables"));
    }
    return variable;
  }

  /** If one shared variable is a block, all are. */
  boolean hasSharedBlocks() {
    return hasSharedBlocks;
  }

  private Variable builtInOrUnsupported(int storageClass, Type type) {
    int builtIn = decorations.find(in.resultId(), Decoration.BuiltIn);
    // If one member of a block is a built-in, all are.
    boolean isBlock = decorations.find(type.id, 0, Decoration.BuiltIn) != Decorations.NONE;
    boolean isBuiltIn =
        storageClass == StorageClass.Input && (builtIn != Decorations.NONE || isBlock);
    Variable variable = new Variable(isBuiltIn ? Memory.BUILT_IN : Memory.UNSUPPORTED, type);
    variable.number = isBuiltIn ? builtIn : storageClass;
    return variable;
  }

  /** Gives the module's variables their first values. Call it after the functions are scanned. */
  void initializeGlobals(Storage storage, Synchronization synchronization) {
    resources.findWritableAliases();
    boolean clearsShared = false;
    for (Global global : globals) {
      Variable variable = global.variable();
      in.moveTo(in.definitionOf(global.id()));
      if (variable.memory == Memory.LOCAL) {
        initializeLocal(global.id(), variable, storage);
      } else if (variable.memory == Memory.SHARED
          && in.isDefinedBy(variable.initializer, Op.OpConstantNull)) {
        place(variable);
        clearsShared = true;
      }
    }
    if (clearsShared) {
      sharedBytes = Layout.alignUp(sharedBytes, 4);
      synchronization.clearSharedMemory(sharedBytes);
    }
  }

  void declareLocal(Storage storage) {
    in.require(
        storageClass() == StorageClass.Function,
        "in a function, its storage class must be Function");
    Variable variable = new Variable(Memory.LOCAL, types.result().element);
    if (in.length() > 4) {
      variable.initializer = initializer(variable.type);
    }
    Pointer pointer = values.definePointer(types.result());
    pointer.pointAt(variable);
    int alignment = statedAlignment();
    if (types.areKernels() && alignment > Math.max(PRIVATE_ALIGNMENT, variable.type.alignment)) {
      int address = b.variableAddress(newLocal(variable.type.naturalBytes + alignment));
      pointer.pointAt(KernelPointers.ANY_PRIVATE);
      pointer.type = variable.type;
      pointer.dynamicOffset = b.iand(b.iadd(address, b.int32(alignment - 1)), b.int32(-alignment));
    }
    initializeLocal(in.resultId(), variable, storage);
  }

  private int statedAlignment() {
    int alignment = Math.max(0, decorations.find(in.resultId(), Decoration.Alignment));
    in.require(
        Integer.bitCount(alignment) <= 1 && alignment <= Limits.MEMORY_BYTES,
        "its Alignment must be a power of two, within the size of its memory");
    return alignment;
  }

  private void initializeLocal(int id, Variable variable, Storage storage) {
    int contents = constantArrays.contentsOf(id);
    if (contents != 0 && values.typeOf(contents).isSame(variable.type)) {
      variable.memory = Memory.TABLE;
      variable.initializer = contents;
    } else if (variable.initializer != 0) {
      storage.store(values.pointer(id), values.first(variable.initializer), 0);
    }
  }

  /** The number of a local variable, or the offset of a shared one. */
  int place(Variable variable) {
    if (variable.number == Variable.UNPLACED) {
      if (variable.memory == Memory.LOCAL) {
        variable.number = newLocal(variable.type);
      } else {
        requireSize(variable.type);
        variable.number =
            Layout.alignUp(sharedBytes, Math.max(SHARED_ALIGNMENT, variable.alignment));
        sharedBytes = withinLimit(variable.number + variable.type.naturalBytes, "shared variables");
      }
    }
    return variable.number;
  }

  /** Local variables are numbered in the order of these calls. */
  int newLocal(Type type) {
    requireSize(type);
    return newLocal(type.naturalBytes);
  }

  int newLocal(int bytes) {
    localBytes = withinLimit(localBytes + Math.max(4, bytes), "local variables");
    return variableBytes.add(bytes);
  }

  private void requireSize(Type type) {
    if (!type.isData) {
      values.requireData(type);
    }
  }

  private int withinLimit(int bytes, String what) {
    if (bytes > Limits.MEMORY_BYTES) {
      throw in.invalid(what + " take more than the limit of " + Limits.MEMORY_BYTES + " bytes");
    }
    return bytes;
  }

  Shader describe(
      String name,
      List<Integer> workgroupSize,
      ByteBuffer tables,
      @Nullable KernelSignature kernel) {
    return new Shader(
        name,
        workgroupSize,
        kernel == null ? pushConstantBytes : kernel.bytes(),
        sharedBytes,
        resources.all(),
        variableBytes,
        tables,
        kernel);
  }
}
