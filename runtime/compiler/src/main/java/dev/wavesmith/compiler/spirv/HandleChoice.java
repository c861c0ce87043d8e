package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Op;

/**
 * Reads an instruction whose image or sampler has come through a variable, a phi or a select: once
 * for each resource that it could be, in a row of ifs. Where the choice turns out to be constant,
 * the optimiser keeps only that arm.
 */
final class HandleChoice extends ReaderPart {
  private static final int NONE = -1;

  private final Variables variables;
  private final Resources resources;
  private final Storage storage;
  private final Waterfall waterfall;

  /** The local variable in which the arms leave the result, or NONE. */
  private int result;

  HandleChoice(Context context, Variables variables, Storage storage) {
    super(context);
    this.variables = variables;
    this.storage = storage;
    resources = variables.resources();
    waterfall = context.waterfall;
  }

  /** Runs {@code reader}, which may count on the handle to name a resource of its type. */
  void read(Runnable reader) {
    boolean hasResult = in.opcode() != Op.OpImageWrite;
    int id = hasResult ? in.operand(0) : in.id(1);
    Type type = values.typeOf(id);
    if (type.kind != Type.Kind.IMAGE && type.kind != Type.Kind.SAMPLED_IMAGE) {
      throw values.wrongType(id, "an image");
    }
    int first = values.first(id);
    if (isKnown(type, first, 0) && (type.kind == Type.Kind.IMAGE || isKnown(type, first, 1))) {
      reader.run();
      return;
    }
    result = hasResult ? variables.newLocal(types.result()) : NONE;
    choose(type, first, 0, reader);
    if (hasResult) {
      storage.loadLocal(result, types.result());
      values.defineResult(types.result());
    }
  }

  /** Part 0 is the image, and part 1 the sampler. */
  private boolean isKnown(Type type, int first, int part) {
    int at = first + part * ImageUse.HANDLE_SCALARS;
    return b.nir().isConstant(values.at(at))
        && b.nir().isConstant(values.at(at + ImageUse.QUALIFIERS))
        && fits(b.nir().bits(values.at(at)), type, first, part);
  }

  private boolean fits(long resource, Type type, int first, int part) {
    if (resource >= resources.count()) {
      return false;
    }
    Type held = resources.variable((int) resource).type.innermost();
    if (part == 1) {
      // A combined sampler cannot be parted from its image.
      return held.kind == Type.Kind.SAMPLER
          || (held.kind == Type.Kind.SAMPLED_IMAGE && resource == b.nir().bits(values.at(first)));
    }
    Type image = imageOf(held);
    return image.kind == Type.Kind.IMAGE
        && image.image.equals(imageOf(type).image)
        && image.element.isSame(imageOf(type).element);
  }

  private static Type imageOf(Type handle) {
    return handle.kind == Type.Kind.SAMPLED_IMAGE ? handle.element : handle;
  }

  private void choose(Type type, int first, int part, Runnable reader) {
    if (part * ImageUse.HANDLE_SCALARS == type.scalars) {
      readArm(reader);
      return;
    }
    if (isKnown(type, first, part)) {
      choose(type, first, part + 1, reader);
      return;
    }
    int at = first + part * ImageUse.HANDLE_SCALARS;
    int number = values.at(at);
    int index = values.at(at + ImageUse.INDEX);
    int qualifiers = values.at(at + ImageUse.QUALIFIERS);
    in.spend(resources.count());
    for (int resource = 0; resource < resources.count(); resource++) {
      boolean isRuledOut = b.nir().isConstant(number) && b.nir().bits(number) != resource;
      if (!isRuledOut && fits(resource, type, first, part)) {
        Variable variable = resources.variable(resource);
        variable.isUsed = true;
        b.beginIf(b.ieq(number, b.int32(resource)));
        // Parameters on the way may have added to the qualifiers, so the strictest ones count.
        int strictest = decorations.allQualifiers() & (Qualifiers.COHERENT | Qualifiers.VOLATILE);
        setHandle(
            at,
            b.int32(resource),
            variable.type.isArray() ? index : b.int32(0),
            b.int32(variable.qualifiers | strictest));
        choose(type, first, part + 1, reader);
        b.end();
      }
    }
    setHandle(at, number, index, qualifiers);
  }

  private void setHandle(int at, int number, int index, int qualifiers) {
    values.replace(at, number);
    values.replace(at + ImageUse.INDEX, index);
    values.replace(at + ImageUse.QUALIFIERS, qualifiers);
  }

  private void readArm(Runnable reader) {
    int definedBefore = values.definedCount();
    int topBefore = values.top();
    reader.run();
    if (result != NONE) {
      storage.storeLocal(result, types.result(), values.first(in.resultId()));
    }
    waterfall.close();
    values.forgetSince(definedBefore, topBefore);
  }
}
