package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.nir.TexelType;
import dev.wavesmith.generated.spirv.AccessQualifier;
import dev.wavesmith.generated.spirv.ImageOperands;
import dev.wavesmith.generated.spirv.Op;
import java.util.Arrays;

/** Reads one instruction that samples or gathers. */
final class SampleReader extends ReaderPart {
  private static final int FOUR_OFFSETS = ImageOperands.ConstOffsets | ImageOperands.Offsets;
  private static final int GATHERED = 4;

  /** Of four gathered texels, the one at the lowest coordinates. */
  private static final int FIRST_CORNER = 3;

  private final ImageUse image;
  private final int shape;
  private final boolean compares;
  private final int descriptor;
  private final int sampler;

  /** As the instruction has them, after any projection; of a cube, the direction and the layer. */
  private final int[] given;

  /** As NIR takes them. */
  private final int[] place;

  private final int reference;

  SampleReader(Context context, Storage storage) {
    super(context);
    Type both = operandType(0);
    if (both.kind != Type.Kind.SAMPLED_IMAGE) {
      throw values.wrongType(in.operand(0), "a sampled image");
    }
    int first = values.first(in.operand(0));
    image = ImageUse.of(this, both.element, first);
    shape = image.shape(in);
    in.require(!both.element.image.multisampled(), "a multisampled image cannot be sampled");
    in.require(
        !types.areKernels() || both.element.image.access() == AccessQualifier.ReadOnly,
        "a kernel can only sample a read-only image");
    int opcode = in.opcode();
    boolean projects =
        opcode == Op.OpImageSampleProjExplicitLod || opcode == Op.OpImageSampleProjDrefExplicitLod;
    compares =
        opcode == Op.OpImageSampleDrefExplicitLod
            || opcode == Op.OpImageSampleProjDrefExplicitLod
            || opcode == Op.OpImageDrefGather;
    boolean isArrayed = both.element.image.arrayed();
    in.require(!projects || !(isArrayed || image.isCube()), "an array or a cube has no projection");
    int count = directions() + (isArrayed || projects ? 1 : 0);
    given =
        types.areKernels() && operandType(1).letter == 'i'
            ? centres(count)
            : floats(in.operand(1), count);
    int compared = compares ? floats(in.operand(2), 1)[0] : b.int32(0);
    int divisor = given[directions()];
    if (projects) {
      Arrays.setAll(given, i -> i < directions() ? b.fdiv(given[i], divisor) : b.int32(0));
    }
    reference = projects && compares ? b.fdiv(compared, divisor) : compared;
    place = place(isArrayed);

    ImageUse state = ImageUse.of(this, both, first + ImageUse.HANDLE_SCALARS);
    int index = storage.uniformIndex(image.index());
    int stateIndex = state.index() == image.index() ? index : storage.uniformIndex(state.index());
    descriptor = b.resource(ImageUse.IMAGE_BITS, image.resource(), index, 0);
    int part = state.resource() == image.resource() ? 1 : 0;
    sampler = b.resource(ImageUse.SAMPLER_BITS, state.resource(), stateIndex, part);
  }

  /** Of the texel that a kernel names by integers. */
  private int[] centres(int count) {
    int[] texel = TexelReader.integers(this, in.operand(1), Math.min(count, 3));
    int[] centres = new int[4];
    Arrays.setAll(
        centres,
        i ->
            i < directions()
                ? b.texelCentre(texel[i])
                : b.i2f(Integer.SIZE, texel[Math.min(i, 2)]));
    return centres;
  }

  private int directions() {
    return image.isCube() ? 3 : image.axes();
  }

  private int[] place(boolean isArrayed) {
    if (!image.isCube()) {
      int[] own = given.clone();
      if (isArrayed) {
        own[image.axes()] = b.froundEven(own[image.axes()]);
      }
      return own;
    }
    return new int[] {
      b.placeOnFace(given[0], given[1], given[2], Axis.X_AXIS),
      b.placeOnFace(given[0], given[1], given[2], Axis.Y_AXIS),
      isArrayed
          ? b.faceInLayer(given[0], given[1], given[2], given[3])
          : b.cubeFace(given[0], given[1], given[2])
    };
  }

  void sample() {
    Type type = types.result();
    int ways = ImageOperands.Lod | ImageOperands.Grad;
    OptionalOperands more =
        new OptionalOperands(in, compares ? 6 : 5, ways | OptionalOperands.ONE_OFFSET);
    int texelType = texelType(type, more, compares ? 1 : GATHERED);
    int offsets = offsets(more);
    int detail = more.id(ways);
    int texel;
    if (more.has(ImageOperands.Lod)) {
      int level = floats(detail, 1)[0];
      texel =
          compares
              ? b.compareTexture(
                  descriptor,
                  sampler,
                  place[0],
                  place[1],
                  place[2],
                  level,
                  offsets,
                  reference,
                  shape)
              : b.sampleTexture(
                  ImageUse.TEXEL_BITS,
                  descriptor,
                  sampler,
                  place[0],
                  place[1],
                  place[2],
                  level,
                  offsets,
                  shape,
                  texelType,
                  ImageUse.ALL_CHANNELS);
    } else {
      int[] across = gradient(detail);
      int[] down = gradient(more.id(ways, 1));
      texel =
          compares
              ? b.compareTextureGradients(
                  descriptor,
                  sampler,
                  place[0],
                  place[1],
                  place[2],
                  across[0],
                  across[1],
                  across[2],
                  down[0],
                  down[1],
                  down[2],
                  offsets,
                  reference,
                  shape)
              : b.sampleTextureGradients(
                  ImageUse.TEXEL_BITS,
                  descriptor,
                  sampler,
                  place[0],
                  place[1],
                  place[2],
                  across[0],
                  across[1],
                  across[2],
                  down[0],
                  down[1],
                  down[2],
                  offsets,
                  shape,
                  texelType,
                  ImageUse.ALL_CHANNELS);
    }
    for (int i = 0; i < type.scalars; i++) {
      values.push(compares ? texel : b.dword(texel, i));
    }
    values.defineResult(type);
  }

  private int[] gradient(int id) {
    int[] d = floats(id, directions());
    if (!image.isCube()) {
      return d;
    }
    return new int[] {
      b.gradientOnFace(given[0], given[1], given[2], d[0], d[1], d[2], Axis.X_AXIS),
      b.gradientOnFace(given[0], given[1], given[2], d[0], d[1], d[2], Axis.Y_AXIS),
      b.int32(0)
    };
  }

  void gather() {
    Type type = types.result();
    OptionalOperands more = new OptionalOperands(in, 6, OptionalOperands.ONE_OFFSET | FOUR_OFFSETS);
    int texelType = texelType(type, more, GATHERED);
    in.require(image.axes() == 2, "only a 2D image or a cube can be gathered from");
    long component = compares ? 0 : values.constant(in.operand(2));
    in.require(component >= 0 && component < GATHERED, "its component must be 0 to 3");
    if (more.has(FOUR_OFFSETS)) {
      int id = more.id(OptionalOperands.ONE_OFFSET | FOUR_OFFSETS);
      Type list = values.typeOf(id);
      if (list.kind != Type.Kind.ARRAY
          || !list.element.isVector('i')
          || list.length != GATHERED
          || list.element.length != 2) {
        throw values.wrongType(id, "an array of four pairs of integers");
      }
      int first = values.first(id);
      for (int i = 0; i < GATHERED; i++) {
        int offsets = packed(TexelReader.integersAt(this, first + 2 * i, 2));
        values.push(b.dword(gathered(offsets, texelType, (int) component), FIRST_CORNER));
      }
    } else {
      int texels = gathered(offsets(more), texelType, (int) component);
      for (int i = 0; i < GATHERED; i++) {
        values.push(b.dword(texels, i));
      }
    }
    values.defineResult(type);
  }

  private int gathered(int offsets, int texelType, int component) {
    return compares
        ? b.gatherCompareTexture(
            descriptor, sampler, place[0], place[1], place[2], offsets, reference, shape)
        : b.gatherTexture(
            descriptor,
            sampler,
            place[0],
            place[1],
            place[2],
            offsets,
            shape,
            texelType,
            component);
  }

  private int texelType(Type type, OptionalOperands more, int components) {
    int texelType = image.texelType(in, type, more.mask);
    requireTypes(type.scalars == components && (!compares || texelType == TexelType.FLOAT32));
    if (type.width != Integer.SIZE) {
      throw in.unsupported("sampling an image of 64-bit integers");
    }
    return texelType;
  }

  private int offsets(OptionalOperands more) {
    return more.has(OptionalOperands.ONE_OFFSET)
        ? packed(TexelReader.integers(this, more.id(OptionalOperands.ONE_OFFSET), image.axes()))
        : b.int32(0);
  }

  private int packed(int[] offsets) {
    in.require(!image.isCube(), "a cube takes no offset");
    return b.packedOffsets(offsets[0], offsets[1], offsets[2]);
  }

  /** The first components of a value as singles, and zeros up to four. */
  private int[] floats(int id, int count) {
    Type type = values.typeOf(id);
    if (!type.isScalarOrVector() || type.letter != 'f' || type.scalars < count) {
      throw values.wrongType(id, "made of at least " + count + " floats");
    }
    int first = values.first(id);
    int[] singles = new int[4];
    Arrays.setAll(
        singles, i -> i < count ? b.floatResized(Integer.SIZE, values.at(first + i)) : b.int32(0));
    return singles;
  }
}
