package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.ImageType;
import dev.wavesmith.generated.nir.TexelType;
import dev.wavesmith.generated.spirv.ArrayedDim;
import dev.wavesmith.generated.spirv.Dim;
import dev.wavesmith.generated.spirv.ImageOperands;

/**
 * An image as one instruction names it.
 *
 * <p>The value of an image or a sampler is the number of its resource, an index and its {@link
 * Qualifiers}, so that the descriptor is fetched where it is used. A sampled image is an image and
 * then a sampler.
 *
 * @param index the NIR index into an array of descriptors
 */
record ImageUse(Type type, int resource, int index, int qualifiers) {
  static final int HANDLE_SCALARS = 3;
  static final int INDEX = 1;
  static final int QUALIFIERS = 2;
  static final int BUFFER_BITS = 128;
  static final int IMAGE_BITS = 256;
  static final int SAMPLER_BITS = 128;

  /** A texel as NIR gives it has four dwords, and a bit for each. */
  static final int TEXEL_BITS = 128;

  static final int ALL_CHANNELS = 0b1111;

  /** The handle whose scalars start at a position. */
  static ImageUse of(ReaderPart reader, Type type, int first) {
    Values values = reader.values;
    return new ImageUse(
        type,
        (int) reader.b.nir().bits(values.at(first)),
        values.at(first + INDEX),
        (int) reader.b.nir().bits(values.at(first + QUALIFIERS)));
  }

  /** The image that an id names. */
  static ImageUse of(ReaderPart reader, int id) {
    Type type = reader.values.typeOf(id);
    if (type.kind != Type.Kind.IMAGE) {
      throw reader.values.wrongType(id, "an image");
    }
    return of(reader, type, reader.values.first(id));
  }

  boolean isBuffer() {
    return type.image.dim() == Dim.Buffer;
  }

  boolean isCube() {
    return type.image.dim() == Dim.Cube;
  }

  /** Of one layer; a cube has those of a face. */
  int axes() {
    return type.image.dim() == Dim.Dim1D || isBuffer() ? 1 : type.image.dim() == Dim.Dim3D ? 3 : 2;
  }

  /** The member of {@link ImageType}, for anything but a texel buffer. */
  int shape(Instruction in) {
    Type.Image image = type.image;
    int shape = image.arrayed() ? ArrayedDim.value(image.dim()) : Dim.value(image.dim());
    if (shape < 0 || (image.multisampled() && image.dim() != Dim.Dim2D)) {
      throw in.unsupported("this use of an image of dimension", Dim.name(image.dim()), image.dim());
    } else if (!image.multisampled()) {
      return shape;
    }
    return image.arrayed()
        ? ImageType.IMAGE_2D_MULTISAMPLED_ARRAY
        : ImageType.IMAGE_2D_MULTISAMPLED;
  }

  /** It is uniform, which may open a {@link Waterfall}. */
  int descriptor(Storage storage) {
    return storage.descriptor(isBuffer() ? BUFFER_BITS : IMAGE_BITS, resource, index);
  }

  /** The member of {@link TexelType} for a value of some type, under a mask of image operands. */
  int texelType(Instruction in, Type value, int operands) {
    boolean signExtends = (operands & ImageOperands.SignExtend) != 0;
    boolean zeroExtends = (operands & ImageOperands.ZeroExtend) != 0;
    in.require(!signExtends || !zeroExtends, "SignExtend and ZeroExtend exclude each other");
    if ((signExtends || zeroExtends) && value.letter == 'f') {
      throw in.invalid(
          (signExtends ? "SignExtend" : "ZeroExtend")
              + " needs an integer texel type, not a floating-point one");
    }
    // A kernel's image has no sampled type.
    Type own = type.element.kind == Type.Kind.VOID ? value : type.element;
    in.require(
        value.isScalarOrVector() && value.letter == own.letter && value.width == own.width,
        "the components of its texel must have the image's sampled type");
    if (value.width != Integer.SIZE && (value.width != Long.SIZE || value.letter != 'i')) {
      throw in.unsupported("a texel whose components have " + value.width + " bits");
    } else if (value.letter == 'f') {
      return TexelType.FLOAT32;
    }
    boolean isSigned = signExtends || (own.signed && !zeroExtends);
    if (value.width == Long.SIZE) {
      return isSigned ? TexelType.INT64 : TexelType.UINT64;
    }
    return isSigned ? TexelType.INT32 : TexelType.UINT32;
  }
}
