package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.nir.ImageType;
import dev.wavesmith.generated.nir.TexelDwords;
import dev.wavesmith.generated.spirv.AccessQualifier;
import dev.wavesmith.generated.spirv.ImageFormat;
import dev.wavesmith.generated.spirv.ImageOperands;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.Arrays;

/** The instructions that read, write or point at one texel, of an image or a texel buffer. */
final class TexelReader extends ReaderPart {
  private static final int TEXEL_DWORDS = 4;

  private final Storage storage;

  TexelReader(Context context, Storage storage) {
    super(context);
    this.storage = storage;
  }

  /** For OpImageRead and OpImageFetch. */
  void read() {
    boolean isFetch = in.opcode() == Op.OpImageFetch;
    Type type = types.result();
    ImageUse image = ImageUse.of(this, in.operand(0));
    int allowed = isFetch ? ImageOperands.Lod : ImageOperands.MakeTexelVisible;
    OptionalOperands more =
        new OptionalOperands(in, 5, allowed | ImageOperands.Sample | OptionalOperands.ONE_OFFSET);
    int texelType = image.texelType(in, type, more.mask);
    Texel at = place(image, in.operand(1), more);
    int texel;
    if (isFetch && !image.isBuffer() && !image.type().image.multisampled()) {
      in.require(!image.isCube(), "a cube cannot be fetched from");
      int level =
          more.has(ImageOperands.Lod) ? values.word(more.id(ImageOperands.Lod)) : b.int32(0);
      texel =
          b.fetchTexture(
              ImageUse.TEXEL_BITS,
              image.descriptor(storage),
              at.x(),
              at.y(),
              at.z(),
              level,
              shape(image),
              texelType,
              ImageUse.ALL_CHANNELS);
    } else {
      texel = load(at, texelType, Qualifiers.access(image.qualifiers() | more.qualifiers()));
    }
    push(type, texel);
    values.defineResult(type);
  }

  private int load(Texel at, int texelType, int access) {
    ImageUse image = at.image();
    int descriptor = image.descriptor(storage);
    return image.isBuffer()
        ? b.readTexelBuffer(ImageUse.TEXEL_BITS, descriptor, at.x(), texelType, access)
        : b.readImage(
            ImageUse.TEXEL_BITS,
            descriptor,
            at.x(),
            at.y(),
            at.z(),
            at.sample(),
            shape(image),
            texelType,
            ImageUse.ALL_CHANNELS,
            access);
  }

  /**
   * A texel of 64-bit components has its one channel in two dwords, and its alpha in the others.
   */
  private void push(Type type, int texel) {
    for (int i = 0; i < type.scalars; i++) {
      int low = i == 0 ? 0 : 2;
      values.push(
          type.width == Integer.SIZE
              ? b.dword(texel, i)
              : i == 1 || i == 2
                  ? b.constant(Long.SIZE, 0)
                  : b.pack64(b.dword(texel, low), b.dword(texel, low + 1)));
    }
  }

  void write() {
    ImageUse image = ImageUse.of(this, in.id(1));
    Type type = values.typeOf(in.id(3));
    OptionalOperands more =
        new OptionalOperands(
            in,
            4,
            ImageOperands.MakeTexelAvailable | ImageOperands.Sample | OptionalOperands.ONE_OFFSET);
    int texelType = image.texelType(in, type, more.mask);
    store(
        place(image, in.id(2), more),
        packed(type, values.first(in.id(3)), image.type().image.format()),
        texelType,
        Qualifiers.access(image.qualifiers() | more.qualifiers()));
  }

  private int packed(Type type, int first, int format) {
    int stated = ImageFormat.value(format);
    int channels = stated < 0 ? TEXEL_DWORDS : 1 + stated - TexelDwords.ONE_CHANNEL;
    return switch (type.width == Long.SIZE ? 1 : Math.min(type.scalars, channels)) {
      case 1 -> values.at(first);
      case 2 -> b.pack64(values.at(first), values.at(first + 1));
      case 3 -> b.pack96(values.at(first), values.at(first + 1), values.at(first + 2));
      default ->
          b.pack128(
              values.at(first), values.at(first + 1), values.at(first + 2), values.at(first + 3));
    };
  }

  private void store(Texel at, int value, int texelType, int access) {
    ImageUse image = at.image();
    in.require(image.type().image.storage(), "only a storage image can be written");
    in.require(image.type().image.access() != AccessQualifier.ReadOnly, "the image is read-only");
    int descriptor = image.descriptor(storage);
    if (image.isBuffer()) {
      b.writeTexelBuffer(descriptor, at.x(), value, texelType, access);
    } else {
      b.writeImage(
          descriptor, at.x(), at.y(), at.z(), at.sample(), value, shape(image), texelType, access);
    }
  }

  void point() {
    Pointer handle = values.pointer(in.operand(0));
    Type type = types.result();
    if (handle.variable.memory != Variable.Memory.HANDLE) {
      throw in.unsupported("a pointer to a texel of an image that is kept in a variable");
    }
    requireTypes(
        handle.type.kind == Type.Kind.IMAGE
            && handle.type.image.storage()
            && type.kind == Type.Kind.POINTER
            && type.storageClass == StorageClass.Image
            && type.element.isSame(handle.type.element));
    ImageUse image =
        new ImageUse(
            handle.type,
            handle.variable.number,
            storage.descriptorIndex(handle),
            handle.qualifiers);
    int[] place = coordinates(image, in.operand(1));
    int sample = handle.type.image.multisampled() ? values.word(in.operand(2)) : b.int32(0);
    Pointer pointer = values.definePointer(type);
    pointer.copy(handle);
    pointer.type = type.element;
    pointer.texel = new Texel(image, place[0], place[1], place[2], sample);
  }

  /** Pushes the first component, as an atomic sees it. */
  void loadAtomically(Texel at, Type type) {
    push(type, load(at, at.image().texelType(in, type, 0), Access.VOLATILE_ACCESS));
  }

  void storeAtomically(Texel at, Type type, int value) {
    store(at, value, at.image().texelType(in, type, 0), Access.VOLATILE_ACCESS);
  }

  int update(Texel at, int value, int how) {
    int descriptor = at.image().descriptor(storage);
    return at.image().isBuffer()
        ? b.atomicTexelBuffer(descriptor, at.x(), value, how)
        : b.atomicImage(
            descriptor, at.x(), at.y(), at.z(), at.sample(), value, shape(at.image()), how);
  }

  int compareAndSwap(Texel at, int expected, int value) {
    int descriptor = at.image().descriptor(storage);
    return at.image().isBuffer()
        ? b.compareSwapTexelBuffer(descriptor, at.x(), expected, value)
        : b.compareSwapImage(
            descriptor, at.x(), at.y(), at.z(), at.sample(), expected, value, shape(at.image()));
  }

  /** The faces of cubes are layers here. */
  private int shape(ImageUse image) {
    int shape = image.shape(in);
    return image.isCube() ? ImageType.IMAGE_2D_ARRAY : shape;
  }

  private Texel place(ImageUse image, int coordinates, OptionalOperands more) {
    int[] place = coordinates(image, coordinates);
    if (more.has(OptionalOperands.ONE_OFFSET)) {
      int[] offsets = integers(this, more.id(OptionalOperands.ONE_OFFSET), image.axes());
      Arrays.setAll(place, i -> i < image.axes() ? b.iadd(place[i], offsets[i]) : place[i]);
    }
    boolean isMultisampled = image.type().image.multisampled();
    in.require(
        isMultisampled == more.has(ImageOperands.Sample),
        "a multisampled image needs the operand Sample, and no other takes it");
    int sample = isMultisampled ? values.word(more.id(ImageOperands.Sample)) : b.int32(0);
    return new Texel(image, place[0], place[1], place[2], sample);
  }

  private int[] coordinates(ImageUse image, int id) {
    boolean hasLayers = image.isCube() || image.type().image.arrayed();
    return integers(this, id, Math.min(3, image.axes() + (hasLayers ? 1 : 0)));
  }

  /** The first components of a value as signed dwords, and zeros up to three. */
  static int[] integers(ReaderPart reader, int id, int count) {
    Type type = reader.values.typeOf(id);
    if (!type.isScalarOrVector() || type.letter != 'i' || type.scalars < count) {
      throw reader.values.wrongType(id, "made of at least " + count + " integers");
    }
    return integersAt(reader, reader.values.first(id), count);
  }

  static int[] integersAt(ReaderPart reader, int first, int count) {
    int[] dwords = new int[3];
    Arrays.setAll(
        dwords,
        i ->
            i < count
                ? reader.b.signResized(Integer.SIZE, reader.values.at(first + i))
                : reader.b.int32(0));
    return dwords;
  }
}
