package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Rounding;
import dev.wavesmith.generated.spirv.FPRoundingMode;
import dev.wavesmith.generated.spirv.OpenCl;

/** OpenCL.std's loads and stores of vectors at the alignment of their components, and of halves. */
final class VectorAccess extends ReaderPart {
  private final Storage storage;
  private final MemoryCopier copier;

  VectorAccess(Context context, Storage storage, MemoryCopier copier) {
    super(context);
    this.storage = storage;
    this.copier = copier;
  }

  /** Reads the current instruction of the set if it is one of these. */
  boolean read() {
    int number = in.word(4);
    in.enterExtendedInstruction();
    switch (number) {
      case OpenCl.vloadn, OpenCl.vload_half, OpenCl.vload_halfn, OpenCl.vloada_halfn ->
          load(number);
      case OpenCl.vstoren, OpenCl.vstore_half, OpenCl.vstore_halfn, OpenCl.vstorea_halfn ->
          store(number, Rounding.NEAREST_EVEN);
      case OpenCl.vstore_half_r, OpenCl.vstore_halfn_r, OpenCl.vstorea_halfn_r -> {
        int rounding = FPRoundingMode.value(in.literalOperand(3));
        in.require(rounding >= 0, "there is no such rounding mode");
        store(number, rounding);
      }
      default -> {
        return number == OpenCl.prefetch;
      }
    }
    return true;
  }

  private void load(int number) {
    Type type = types.result();
    Pointer start = start(number, type, 0);
    int[] components = new int[type.scalars];
    for (int i = 0; i < components.length; i++) {
      storage.load(copier.element(start, start.type, b.int32(i)), 0);
      int loaded = values.at(values.top() - 1);
      components[i] = type.width == start.type.width ? loaded : b.f2f(type.width, loaded);
    }
    for (int component : components) {
      values.push(component);
    }
    values.defineResult(type);
  }

  private void store(int number, int rounding) {
    Type type = operandType(0);
    Pointer start = start(number, type, 1);
    int first = operand(0, type);
    for (int i = 0; i < type.scalars; i++) {
      int value = values.at(first + i);
      values.push(
          type.width == start.type.width ? value : b.roundedFloat(Short.SIZE, value, rounding));
      storage.store(copier.element(start, start.type, b.int32(i)), values.top() - 1, 0);
    }
  }

  /** The first component, from the offset and the pointer that are two operands from one on. */
  private Pointer start(int number, Type type, int at) {
    Pointer base = values.pointer(in.operand(at + 1));
    boolean converts = number != OpenCl.vloadn && number != OpenCl.vstoren;
    requireTypes(
        type.isScalarOrVector()
            && base.type.isScalar(type.letter)
            && type.letter != 'b'
            && (converts
                ? type.letter == 'f' && base.type.width == Short.SIZE
                : base.type.width == type.width));
    boolean isAligned =
        number == OpenCl.vloada_halfn
            || number == OpenCl.vstorea_halfn
            || number == OpenCl.vstorea_halfn_r;
    int count = isAligned && type.scalars == 3 ? 4 : type.scalars;
    Pointer start = copier.element(base, base.type, b.int32(0));
    storage.advance(start, values.integer(in.operand(at)), count * base.type.naturalBytes);
    return start;
  }
}
