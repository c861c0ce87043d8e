package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.KernelSignature.Kind;
import dev.wavesmith.compiler.nir.KernelSignature.Parameter;
import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.generated.spirv.AccessQualifier;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.ArrayList;
import java.util.List;

/** Lays out the parameters of a kernel as AMDHSA does, and reads them from there. */
final class KernelParameters extends ReaderPart {
  private static final Variable ARGUMENTS = Variable.allOf(Memory.PUSH_CONSTANT, false);

  /** A runtime may put local memory that is passed at any multiple of this. */
  private static final int LEAST_LOCAL_ALIGNMENT = 16;

  private final Variables variables;
  private final boolean hasFixedSize;
  private final List<Parameter> parameters = new ArrayList<>();
  private int end;

  KernelParameters(Context context, Variables variables, boolean hasFixedSize) {
    super(context);
    this.variables = variables;
    this.hasFixedSize = hasFixedSize;
  }

  /** It is whole before any code is read. */
  KernelSignature signature() {
    return new KernelSignature(parameters, hasFixedSize);
  }

  /** Defines the current OpFunctionParameter of the entry point. */
  void define(Storage storage, KernelPointers pointers, MemoryCopier copier) {
    Type type = types.result();
    if (type.kind == Type.Kind.IMAGE || type.kind == Type.Kind.SAMPLER) {
      variables.resources().declareArgument(parameters.size());
      add(kindOfHandle(type), Long.BYTES, Long.BYTES);
    } else if (copier.isByValue()) {
      copier.defineCopyOf(byValue(type.element));
    } else if (type.kind != Type.Kind.POINTER) {
      storage.load(byValue(type), 0);
      values.defineResult(type);
    } else if (type.storageClass == StorageClass.Workgroup) {
      int alignment = Math.max(LEAST_LOCAL_ALIGNMENT, type.element.alignment);
      int offset = load(add(Kind.LOCAL_POINTER, Integer.BYTES, alignment), Integer.SIZE);
      values.defineScalar(type, pointers.after(KernelPointers.SHARED_BASE, offset));
    } else {
      boolean isConstant = type.storageClass == StorageClass.UniformConstant;
      in.require(
          isConstant || type.storageClass == StorageClass.CrossWorkgroup,
          "a kernel cannot take a pointer of this storage class");
      int at =
          add(isConstant ? Kind.CONSTANT_POINTER : Kind.GLOBAL_POINTER, Long.BYTES, Long.BYTES);
      values.defineScalar(type, load(at, Long.SIZE));
    }
  }

  private static Kind kindOfHandle(Type type) {
    if (type.kind == Type.Kind.SAMPLER) {
      return Kind.SAMPLER;
    }
    return switch (type.image.access()) {
      case AccessQualifier.ReadOnly -> Kind.READ_ONLY_IMAGE;
      case AccessQualifier.WriteOnly -> Kind.WRITE_ONLY_IMAGE;
      default -> Kind.READ_WRITE_IMAGE;
    };
  }

  private Pointer byValue(Type type) {
    values.requireData(type);
    in.require(!type.isHandle(), "a kernel cannot take this type");
    Pointer argument = new Pointer();
    argument.pointAt(ARGUMENTS);
    argument.type = type;
    argument.constantOffset = add(Kind.BY_VALUE, type.naturalBytes, type.alignment);
    return argument;
  }

  private int add(Kind kind, int bytes, int alignment) {
    int offset = Layout.alignUp(end, kind == Kind.LOCAL_POINTER ? bytes : alignment);
    parameters.add(new Parameter(decorations.name(in.resultId()), kind, offset, bytes, alignment));
    end = offset + bytes;
    if (end > Limits.ARGUMENT_BYTES) {
      throw in.invalid(
          "the kernel's arguments take more than the limit of " + Limits.ARGUMENT_BYTES + " bytes");
    }
    return offset;
  }

  private int load(int offset, int width) {
    return b.loadPushConstant(width, b.int32(offset));
  }

  /** A narrow one is zero-extended to 32 bits. */
  int load(KernelSignature.Hidden hidden, int axis) {
    return load(signature().offsetOf(hidden, axis), hidden.bytes * Byte.SIZE);
  }

  /** A dword of what an image's argument points to. */
  int wordOfImage(int resource, int offset) {
    int address =
        load(parameters.get(variables.resources().argumentOf(resource)).offset(), Long.SIZE);
    return b.loadUniform(Integer.SIZE, address, b.int32(offset));
  }
}
