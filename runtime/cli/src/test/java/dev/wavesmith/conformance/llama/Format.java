package dev.wavesmith.conformance.llama;

import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The element types of llama.cpp's tensors. A quantised one stores its elements in blocks. */
enum Format {
  F32(Scalar.FLOAT32),
  F16(Scalar.FLOAT16),
  BF16(Scalar.UINT16),
  I32(Scalar.INT32),
  Q1_0(128, 18, 0, 1, 1),
  Q4_0(32, 18, 0, 1, 8),
  Q4_1(32, 20, 0, 2, 16),
  Q5_1(32, 24, 0, 2, 32),
  Q5_K(256, 176, 0, 2, 1024),
  Q8_0(32, 34, 0, 1, 128),
  Q8_1(32, 36, 0, 2, 128),
  Q8_1_X4(128, 144, 0, 8, 128),
  Q2_K(256, 84, 80, 2, 32),
  Q4_K(256, 144, 0, 2, 512),
  Q6_K(256, 210, 208, 1, 2048),
  IQ1_S(256, 50, 0, 1, 8),
  IQ2_XS(256, 74, 0, 1, 128),
  IQ3_XXS(256, 98, 0, 1, 256),
  IQ3_S(256, 110, 0, 1, 256),
  IQ4_NL(32, 18, 0, 1, 128),
  NVFP4(64, 36, 0, 0, 1);

  private static final Pattern NAMES =
      Pattern.compile(
          Stream.of(values())
              .map(Format::name)
              .sorted(Comparator.reverseOrder())
              .collect(Collectors.joining("|", "_(", ")(?=_|$)")));
  private static final int NVFP4_SCALES = 4;

  final int blockElements;
  final int blockBytes;
  private final Scalar field;
  private final int firstScale;
  private final int scales;
  private final int largestQuant;

  Format(Scalar element) {
    this(element, 1, element.bytes(), 0, 0, 1);
  }

  /** A block has so many half-precision {@code scales} from byte {@code firstScale} on. */
  Format(int blockElements, int blockBytes, int firstScale, int scales, int largestQuant) {
    this(Scalar.UINT8, blockElements, blockBytes, firstScale, scales, largestQuant);
  }

  Format(
      Scalar field,
      int blockElements,
      int blockBytes,
      int firstScale,
      int scales,
      int largestQuant) {
    this.field = field;
    this.blockElements = blockElements;
    this.blockBytes = blockBytes;
    this.firstScale = firstScale;
    this.scales = scales;
    this.largestQuant = largestQuant;
  }

  /** The formats that a module's name lists, in order. */
  static List<Format> namedIn(String module) {
    return NAMES
        .matcher(module.toUpperCase(Locale.ROOT))
        .results()
        .map(match -> valueOf(match.group(1)))
        .toList();
  }

  boolean isQuantised() {
    return blockElements > 1;
  }

  /** The type of the number that starts at this byte of a tensor. */
  Scalar fieldAt(int offset) {
    int scale = offset % blockBytes - firstScale;
    return scale >= 0 && scale < 2 * scales ? Scalar.FLOAT16 : field;
  }

  /** For a format without blocks. */
  void set(Memory memory, int index, double value) {
    field.write(
        memory,
        index * blockBytes,
        this == BF16 ? Scalar.FLOAT32.encode(value) >>> 16 : field.encode(value));
  }

  /** Random quants, with scales that keep the elements near 1. */
  void randomizeBlocks(Memory memory, Random random) {
    random.nextBytes(memory.bytes());
    for (int block = 0; block < memory.size(); block += blockBytes) {
      for (int i = 0; i < scales; i++) {
        double scale = (random.nextBoolean() ? 1 : -1) * (0.5 + random.nextDouble()) / largestQuant;
        Scalar.FLOAT16.write(memory, block + firstScale + 2 * i, Scalar.FLOAT16.encode(scale));
      }
      for (int i = 0; this == NVFP4 && i < NVFP4_SCALES; i++) {
        // An 8-bit float from 1/8 to 1/2.
        memory.bytes()[block + i] = (byte) (0x20 + random.nextInt(0x10));
      }
    }
  }

  /** Whether {@link #get} knows this format. */
  boolean isPlain() {
    return compareTo(Q8_0) <= 0;
  }

  double get(Memory memory, int index) {
    int block = index / blockElements * blockBytes;
    int i = index % blockElements;
    return switch (this) {
      case F32, F16, I32 -> field.decode(field.read(memory, block));
      case BF16 -> Scalar.FLOAT32.decode(field.read(memory, block) << 16);
      case Q1_0 -> half(memory, block) * (2 * bit(memory, block + 2, i) - 1);
      case Q4_0 -> half(memory, block) * (nibble(memory, block + 2, i) - 8);
      case Q4_1 -> half(memory, block) * nibble(memory, block + 4, i) + half(memory, block + 2);
      case Q5_1 ->
          half(memory, block) * (nibble(memory, block + 8, i) + 16 * bit(memory, block + 4, i))
              + half(memory, block + 2);
      case Q8_0 -> half(memory, block) * memory.bytes()[block + 2 + i];
      case Q5_K -> superBlockElement(memory, block, i);
      default -> throw new IllegalArgumentException("no plain decoding of " + this);
    };
  }

  /** Each of the eight parts of the block has a 6-bit scale and minimum, spread over 12 bytes. */
  private static double superBlockElement(Memory memory, int block, int i) {
    IntUnaryOperator at = offset -> memory.bytes()[block + offset] & 0xff;
    int part = i / 32;
    int scaleByte = at.applyAsInt(4 + part % 4);
    int minimumByte = at.applyAsInt(8 + part % 4);
    int lowBits = at.applyAsInt(12 + part % 4);
    int scale = part < 4 ? scaleByte & 63 : (scaleByte >> 6 << 4) | (lowBits & 15);
    int minimum = part < 4 ? minimumByte & 63 : (minimumByte >> 6 << 4) | (lowBits >> 4);
    int low = (at.applyAsInt(48 + part / 2 * 32 + i % 32) >> (part % 2 * 4)) & 15;
    int quant = low + 16 * bit(memory, block + 16 + i % 32, part);
    return half(memory, block) * scale * quant - half(memory, block + 2) * minimum;
  }

  private static double half(Memory memory, int offset) {
    return Scalar.FLOAT16.decode(Scalar.FLOAT16.read(memory, offset));
  }

  private static int bit(Memory memory, int offset, int i) {
    return (memory.bytes()[offset + i / 8] >> (i % 8)) & 1;
  }

  /** Of 32 nibbles in 16 bytes, the first 16 are the low ones. */
  private static int nibble(Memory memory, int offset, int i) {
    return (memory.bytes()[offset + i % 16] >> (i / 16 * 4)) & 0xf;
  }
}
