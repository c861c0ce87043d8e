package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.spirv.Op;

/** Reads the instructions that make and query images, and passes on those that reach texels. */
final class ImageReader extends ReaderPart {
  private final Context context;
  private final Storage storage;
  private final TexelReader texels;
  private final HandleChoice choice;

  ImageReader(Context context, Variables variables, Storage storage, TexelReader texels) {
    super(context);
    this.context = context;
    this.storage = storage;
    this.texels = texels;
    choice = new HandleChoice(context, variables, storage);
  }

  /** Reads the current instruction if it is one of these. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpSampledImage -> combine();
      case Op.OpImage -> {
        requireTypes(
            operandType(0).kind == Type.Kind.SAMPLED_IMAGE
                && operandType(0).element.isSame(types.result()));
        values.defineResult(types.result(), values.first(in.operand(0)));
      }
      case Op.OpImageTexelPointer -> texels.point();
      case Op.OpImageQuerySize -> choice.read(() -> size(b.int32(0)));
      case Op.OpImageQuerySizeLod -> choice.read(() -> size(values.word(in.operand(1))));
      case Op.OpImageQueryLevels -> choice.read(this::levels);
      case Op.OpImageQuerySamples -> choice.read(this::samples);
      case Op.OpImageRead, Op.OpImageFetch -> choice.read(texels::read);
      case Op.OpImageWrite -> choice.read(texels::write);
      case Op.OpImageSampleExplicitLod,
          Op.OpImageSampleProjExplicitLod,
          Op.OpImageSampleDrefExplicitLod,
          Op.OpImageSampleProjDrefExplicitLod ->
          choice.read(() -> new SampleReader(context, storage).sample());
      case Op.OpImageGather, Op.OpImageDrefGather ->
          choice.read(() -> new SampleReader(context, storage).gather());
      default -> {
        return false;
      }
    }
    return true;
  }

  private void combine() {
    Type type = types.result();
    requireTypes(
        type.kind == Type.Kind.SAMPLED_IMAGE
            && operandType(0).kind == Type.Kind.IMAGE
            && operandType(0).image.dim() == type.element.image.dim()
            && operandType(1).kind == Type.Kind.SAMPLER);
    values.pushCopies(values.first(in.operand(0)), ImageUse.HANDLE_SCALARS);
    values.pushCopies(values.first(in.operand(1)), ImageUse.HANDLE_SCALARS);
    values.defineResult(type);
  }

  private ImageUse image() {
    return ImageUse.of(this, in.operand(0));
  }

  private void levels() {
    in.require(!image().isBuffer(), "a texel buffer has no levels");
    defineCount(b.imageLevels(image().descriptor(storage)));
  }

  private void samples() {
    ImageUse image = image();
    in.require(
        image.type().image.multisampled() && !image.isBuffer(), "the image must be multisampled");
    int descriptor = image.descriptor(storage);
    defineCount(
        image.type().image.storage() ? b.imageSamples(descriptor) : b.textureSamples(descriptor));
  }

  private void size(int level) {
    Type type = types.result();
    ImageUse image = image();
    int descriptor = image.descriptor(storage);
    if (image.isBuffer()) {
      defineCount(b.bufferSize(descriptor));
      return;
    }
    int shape = image.shape(in);
    requireTypes(
        type.letter == 'i'
            && type.scalars == image.axes() + (image.type().image.arrayed() ? 1 : 0));
    for (int i = 0; i < type.scalars; i++) {
      values.push(
          b.zeroResized(type.width, b.imageSize(descriptor, level, shape, Axis.X_AXIS + i)));
    }
    values.defineResult(type);
  }

  private void defineCount(int count) {
    requireTypes(types.result().isScalar('i'));
    values.defineScalar(types.result(), b.zeroResized(types.result().width, count));
  }
}
