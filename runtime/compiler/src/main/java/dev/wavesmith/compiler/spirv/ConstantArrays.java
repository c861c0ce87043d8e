package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Glsl;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;

/**
 * Finds the local and private arrays that are only ever given one constant. Compilers make such a
 * variable for each constant array that is indexed at run time.
 */
final class ConstantArrays extends ReaderPart {
  private static final int NO_ARRAY = -1;
  private static final int UNWRITTEN = 0;
  private static final int CHANGING = -1;

  /** By id: the array that a pointer leads into. */
  private final IntList arrayOf = new IntList();

  // By array
  private final IntList variables = new IntList();
  private final IntList contents = new IntList();

  ConstantArrays(Context context) {
    super(context);
  }

  void reset() {
    arrayOf.fill(in.bound(), NO_ARRAY);
    variables.clear();
    contents.clear();
  }

  /** Takes the module's variables, and then each instruction of each function. */
  void observe() {
    if (in.opcode() == Op.OpVariable) {
      declare();
    } else if (!variables.isEmpty()) {
      followPointers();
    }
  }

  private void followPointers() {
    switch (in.opcode()) {
      case Op.OpAccessChain, Op.OpInBoundsAccessChain ->
          arrayOf.set(in.resultId(), arrayOf.get(in.id(3)));
      case Op.OpStore -> write(in.id(1), in.id(2));
      case Op.OpCopyMemory -> escape(in.id(1));
      case Op.OpCopyObject, Op.OpPtrAccessChain -> escape(in.id(3));
      case Op.OpFunctionCall -> escapeFrom(4);
      case Op.OpExtInst -> {
        if (in.word(4) == Glsl.Modf
            || in.word(4) == Glsl.Frexp
            || OpenClReader.hasSecondResult(in.word(4))) {
          escapeFrom(5);
        }
      }
      default -> {}
    }
  }

  private void declare() {
    boolean isOwn = in.word(3) == StorageClass.Function || in.word(3) == StorageClass.Private;
    // A kernel can reach an array in too many ways.
    if (isOwn && !types.areKernels() && types.result().element.kind == Type.Kind.ARRAY) {
      arrayOf.set(in.resultId(), variables.add(in.resultId()));
      contents.add(UNWRITTEN);
      if (in.length() > 4) {
        write(in.resultId(), in.id(4));
      }
    }
  }

  private void write(int pointer, int value) {
    int array = arrayOf.get(pointer);
    if (array != NO_ARRAY) {
      // No function has been read yet, so only constants have values.
      boolean stays =
          variables.get(array) == pointer
              && values.isData(value)
              && (contents.get(array) == UNWRITTEN || contents.get(array) == value);
      contents.set(array, stays ? value : CHANGING);
    }
  }

  private void escapeFrom(int index) {
    for (int i = index; i < in.length(); i++) {
      escape(in.id(i));
    }
  }

  private void escape(int pointer) {
    if (arrayOf.get(pointer) != NO_ARRAY) {
      contents.set(arrayOf.get(pointer), CHANGING);
    }
  }

  /** The id of the one constant that a variable holds; 0 if it is not such an array. */
  int contentsOf(int variable) {
    int array = arrayOf.get(variable);
    return array == NO_ARRAY ? 0 : Math.max(0, contents.get(array));
  }
}
