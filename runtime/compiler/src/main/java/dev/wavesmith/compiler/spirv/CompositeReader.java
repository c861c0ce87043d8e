package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Op;

/** The instructions that only rearrange the scalars of values. */
final class CompositeReader extends ReaderPart {
  private static final int UNDEFINED_COMPONENT = -1;

  /** Where {@link #descend} ended, in scalars from the start of the composite. */
  private int partOffset;

  CompositeReader(Context context) {
    super(context);
  }

  /** Reads the current instruction if it is one of these. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpCompositeExtract -> extract();
      case Op.OpCompositeConstruct -> construct();
      case Op.OpCompositeConstructReplicateEXT -> replicate();
      case Op.OpCompositeInsert -> insert();
      case Op.OpVectorShuffle -> shuffle();
      case Op.OpVectorExtractDynamic -> extractDynamic();
      case Op.OpVectorInsertDynamic -> insertDynamic();
      case Op.OpSelect -> select();
      case Op.OpTranspose -> transpose();
      case Op.OpCopyLogical -> copyLogical();
      case Op.OpCopyObject, Op.OpExpectKHR -> {
        requireTypes(operandType(0).isSame(types.result()));
        values.defineCopy(types.result(), in.operand(0));
      }
      case Op.OpUndef -> fill(true);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Defines a result that is all zero, or all undefined. */
  void fill(boolean undefined) {
    Type type = types.result();
    if (undefined && type.kind == Type.Kind.POINTER && !type.isData) {
      // It may point anywhere, so a variable of its own will do.
      values.definePointer(type).pointAt(new Variable(Variable.Memory.LOCAL, type.element));
      return;
    }
    if (type.isData && type.scalars > Limits.COMPOSITE_SCALARS) {
      values.defineResult(type, Values.TOO_LARGE);
      return;
    }
    layout.listNatural(type);
    for (int i = 0; i < type.scalars; i++) {
      values.push(undefined ? b.undefined(layout.width(i)) : b.constant(layout.width(i), 0));
    }
    values.defineResult(type);
  }

  void construct() {
    Type type = types.result();
    values.requireData(type);
    requireTypes(type.hasElements() || type.kind == Type.Kind.STRUCT);
    if (type.kind != Type.Kind.VECTOR) {
      in.expectOperands(type.length);
    }
    // A pointer's numbers may be pushed when they are asked for, so all are found first.
    int[] firsts = new int[in.operandCount()];
    for (int i = 0; i < firsts.length; i++) {
      Type part = type.kind == Type.Kind.STRUCT ? type.members.get(i).type() : type.element;
      if (type.kind == Type.Kind.VECTOR && isVectorOf(operandType(i), part)) {
        part = operandType(i);
      }
      firsts[i] = operand(i, part);
    }
    int start = values.top();
    for (int i = 0; i < firsts.length; i++) {
      values.pushCopies(firsts[i], operandType(i).scalars);
    }
    in.require(values.top() - start == type.scalars, "it has the wrong number of components");
    values.defineResult(type);
  }

  /** Defines a composite whose parts are all one value. */
  void replicate() {
    Type type = types.result();
    values.requireData(type);
    requireTypes(type.hasElements() || type.kind == Type.Kind.STRUCT);
    in.expectOperands(1);
    Type part = operandType(0);
    int first = operand(0, part);
    in.spend(type.length);
    for (int i = 0; i < type.length; i++) {
      requireTypes(part.isSame(type.hasElements() ? type.element : type.members.get(i).type()));
      values.pushCopies(first, part.scalars);
    }
    values.defineResult(type);
  }

  private static boolean isVectorOf(Type vector, Type component) {
    return vector.kind == Type.Kind.VECTOR && vector.element.isSame(component);
  }

  /** Follows the literal indices from an operand on, and gives the type of the part. */
  private Type descend(Type whole, int firstIndex) {
    Type part = whole;
    partOffset = 0;
    for (int i = firstIndex; i < in.operandCount(); i++) {
      int index = in.literalOperand(i);
      in.require(index >= 0 && index < part.length, "an index is out of range");
      if (part.kind == Type.Kind.STRUCT) {
        partOffset += part.members.get(index).firstScalar();
        part = part.members.get(index).type();
      } else {
        part = part.element;
        partOffset += index * part.scalars;
      }
    }
    return part;
  }

  private void extract() {
    int first = values.first(in.operand(0));
    requireTypes(descend(operandType(0), 1).isSame(types.result()));
    values.defineResult(types.result(), first + partOffset);
  }

  private void insert() {
    Type type = types.result();
    int whole = operand(1, type);
    Type part = descend(type, 2);
    int after = partOffset + part.scalars;
    int inserted = operand(0, part);
    values.pushCopies(whole, partOffset);
    values.pushCopies(inserted, part.scalars);
    values.pushCopies(whole + after, type.scalars - after);
    values.defineResult(type);
  }

  private void shuffle() {
    Type type = types.result();
    Type left = operandType(0);
    Type right = operandType(1);
    requireTypes(
        type.kind == Type.Kind.VECTOR
            && isVectorOf(left, type.element)
            && isVectorOf(right, type.element));
    in.expectOperands(2 + type.length);
    for (int i = 0; i < type.length; i++) {
      int index = in.literalOperand(2 + i);
      in.require(
          index >= UNDEFINED_COMPONENT && index < left.length + right.length,
          "a component is out of range");
      if (index == UNDEFINED_COMPONENT) {
        values.push(b.undefined(type.width));
      } else {
        values.push(
            values.at(
                index < left.length
                    ? operand(0, left) + index
                    : operand(1, right) + index - left.length));
      }
    }
    values.defineResult(type);
  }

  private void extractDynamic() {
    Type vector = operandType(0);
    requireTypes(isVectorOf(vector, types.result()));
    int first = operand(0, vector);
    int index = values.word(in.operand(1));
    int chosen = values.at(first);
    for (int i = 1; i < vector.length; i++) {
      chosen = choose(b.ieq(index, b.int32(i)), values.at(first + i), chosen);
    }
    values.defineScalar(types.result(), chosen);
  }

  private void insertDynamic() {
    Type type = types.result();
    requireTypes(type.kind == Type.Kind.VECTOR);
    int first = operand(0, type);
    int component = values.at(operand(1, type.element));
    int index = values.word(in.operand(2));
    for (int i = 0; i < type.length; i++) {
      values.push(choose(b.ieq(index, b.int32(i)), component, values.at(first + i)));
    }
    values.defineResult(type);
  }

  private void select() {
    Type type = types.result();
    values.requireData(type);
    Type condition = operandType(0);
    boolean each =
        condition.isVector('b') && type.kind == Type.Kind.VECTOR && condition.length == type.length;
    requireTypes(each || condition.isScalar('b'));
    int conditions = operand(0, condition);
    int ifTrue = operand(1, type);
    int ifFalse = operand(2, type);
    in.spend(type.scalars);
    for (int i = 0; i < type.scalars; i++) {
      values.push(
          choose(
              values.at(conditions + (each ? i : 0)),
              values.at(ifTrue + i),
              values.at(ifFalse + i)));
    }
    values.defineResult(type);
  }

  private int choose(int condition, int ifTrue, int ifFalse) {
    if (b.nir().isConstant(condition)) {
      return b.nir().bits(condition) != 0 ? ifTrue : ifFalse;
    }
    return b.bcsel(condition, ifTrue, ifFalse);
  }

  private void transpose() {
    Type type = types.result();
    Type source = operandType(0);
    requireTypes(
        type.kind == Type.Kind.MATRIX
            && source.kind == Type.Kind.MATRIX
            && type.width == source.width
            && type.length == source.element.length
            && source.length == type.element.length);
    int first = operand(0, source);
    for (int row = 0; row < type.length; row++) {
      for (int column = 0; column < source.length; column++) {
        values.push(values.at(first + column * type.length + row));
      }
    }
    values.defineResult(type);
  }

  private void copyLogical() {
    Type type = types.result();
    int first = values.first(in.operand(0));
    layout.listNatural(type);
    requireTypes(operandType(0).isData && operandType(0).scalars == type.scalars);
    for (int i = 0; i < type.scalars; i++) {
      requireTypes(b.nir().width(values.at(first + i)) == layout.width(i));
    }
    values.defineResult(type, first);
  }
}
