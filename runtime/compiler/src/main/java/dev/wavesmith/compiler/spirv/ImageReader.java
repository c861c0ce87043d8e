package dev.wavesmith.compiler.spirv;

import dev.wavesmith.CompileException;
import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.nir.ImageType;
import dev.wavesmith.generated.spirv.ArrayedDim;
import dev.wavesmith.generated.spirv.Dim;
import dev.wavesmith.generated.spirv.ImageOperands;
import dev.wavesmith.generated.spirv.Op;

/**
 * The instructions on images. The value of an image or a sampler is the number of its resource and
 * an index, so that the descriptor is fetched where it is used. A sampled image is an image and
 * then a sampler.
 */
final class ImageReader extends ReaderPart {
  static final int HANDLE_SCALARS = 2;
  private static final int DESCRIPTOR_BITS = 256;

  private final Storage storage;

  ImageReader(Context context, Storage storage) {
    super(context);
    this.storage = storage;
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
      case Op.OpImageQuerySize -> size(b.int32(0));
      case Op.OpImageQuerySizeLod -> size(values.word(in.operand(1)));
      case Op.OpImageQueryLevels -> defineCount(b.imageLevels(descriptor()));
      case Op.OpImageQuerySamples -> {
        in.require(image().multisampled(), "the image must be multisampled");
        defineCount(
            image().storage() ? b.imageSamples(descriptor()) : b.textureSamples(descriptor()));
      }
      case Op.OpImageWrite -> throw refuseAccess(values.typeOf(in.id(3)), in.wordOrZero(4));
      case Op.OpImageRead,
          Op.OpImageFetch,
          Op.OpImageSampleExplicitLod,
          Op.OpImageSampleProjExplicitLod ->
          throw refuseAccess(types.result(), in.wordOrZero(5));
      case Op.OpImageGather,
          Op.OpImageDrefGather,
          Op.OpImageSampleDrefExplicitLod,
          Op.OpImageSampleProjDrefExplicitLod ->
          throw refuseAccess(types.result(), in.wordOrZero(6));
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
            && operandType(1).kind == Type.Kind.SAMPLER);
    values.pushCopies(values.first(in.operand(0)), HANDLE_SCALARS);
    values.pushCopies(values.first(in.operand(1)), HANDLE_SCALARS);
    values.defineResult(type);
  }

  private Type.Image image() {
    if (operandType(0).kind != Type.Kind.IMAGE) {
      throw values.wrongType(in.operand(0), "an image");
    }
    return operandType(0).image;
  }

  /** The member of {@link ImageType}. */
  private int shape() {
    int dim = image().dim();
    int shape = image().arrayed() ? ArrayedDim.value(dim) : Dim.value(dim);
    if (shape < 0) {
      throw in.unsupported("a query of an image of dimension", Dim.name(dim), dim);
    }
    return shape;
  }

  private int descriptor() {
    // Refuses texel buffers, whose descriptors are of another kind.
    shape();
    int handle = values.first(in.operand(0));
    return storage.descriptor(
        DESCRIPTOR_BITS, (int) b.nir().bits(values.at(handle)), values.at(handle + 1));
  }

  private void size(int level) {
    Type type = types.result();
    int descriptor = descriptor();
    int axes = image().dim() == Dim.Dim1D ? 1 : image().dim() == Dim.Dim3D ? 3 : 2;
    requireTypes(type.letter == 'i' && type.scalars == axes + (image().arrayed() ? 1 : 0));
    for (int i = 0; i < type.scalars; i++) {
      values.push(
          b.zeroResized(type.width, b.imageSize(descriptor, level, shape(), Axis.X_AXIS + i)));
    }
    values.defineResult(type);
  }

  private void defineCount(int count) {
    requireTypes(types.result().isScalar('i'));
    values.defineScalar(types.result(), b.zeroResized(types.result().width, count));
  }

  private CompileException refuseAccess(Type texel, int operands) {
    boolean signExtends = (operands & ImageOperands.SignExtend) != 0;
    boolean zeroExtends = (operands & ImageOperands.ZeroExtend) != 0;
    if (signExtends && zeroExtends) {
      return in.invalid("SignExtend and ZeroExtend exclude each other");
    }
    if ((signExtends || zeroExtends) && texel.letter == 'f') {
      return in.invalid(
          (signExtends ? "SignExtend" : "ZeroExtend")
              + " needs an integer texel type, not a floating-point one");
    }
    return in.unsupportedOpcode();
  }
}
