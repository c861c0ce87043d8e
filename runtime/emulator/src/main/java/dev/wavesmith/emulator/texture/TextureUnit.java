package dev.wavesmith.emulator.texture;

import dev.wavesmith.core.machine.Hardware;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The primitives of the definition language that reach texels, from the bits of descriptors. */
public final class TextureUnit {
  /** Reads 1, 2 or 4 bytes of global memory. */
  public interface Memory {
    long load(long address, int bytes);
  }

  private static final int TEXEL_DWORDS = 4;

  private final Hardware hardware;
  private final Memory memory;
  private final int imageDwords;
  private final int samplerDwords;
  private final Map<ByteBuffer, Texels> described = new HashMap<>();
  private final Map<ByteBuffer, SamplerState> samplers = new HashMap<>();

  public TextureUnit(Hardware hardware, Memory memory) {
    this.hardware = hardware;
    this.memory = memory;
    imageDwords = hardware.descriptor("image").bytes() / Integer.BYTES;
    samplerDwords = hardware.descriptor("sampler").bytes() / Integer.BYTES;
  }

  /**
   * The low 64 bits of a primitive's result, or the next; its operands are given dword by dword.
   */
  public long call(String function, int part, long[] dwords) {
    int descriptorDwords =
        switch (function) {
          case "filter_texels" -> imageDwords;
          case "texel_bytes" -> dwords.length;
          default -> dwords.length - TEXEL_DWORDS;
        };
    if (Arrays.stream(dwords, 0, descriptorDwords).allMatch(dword -> dword == 0)) {
      return 0;
    }
    byte[] descriptor = bytes(dwords, 0, descriptorDwords);
    Texels texels =
        described.computeIfAbsent(ByteBuffer.wrap(descriptor), key -> describe(descriptor));
    int[] rest =
        Arrays.stream(dwords).skip(descriptorDwords).mapToInt(dword -> (int) dword).toArray();
    return switch (function) {
      case "texel_address" -> texels.address(rest);
      case "texel_bytes" -> texels.codec.bytes();
      case "read_texel" -> half(texels.read(memory, texels.address(rest)), part);
      case "encode_texel" -> half(texels.encode(rest), part);
      case "filter_texels" -> half(filter((Surface) texels, dwords, rest), part);
      default -> throw new IllegalArgumentException("the texture unit has no " + function);
    };
  }

  private Texels describe(byte[] descriptor) {
    return descriptor.length == imageDwords * Integer.BYTES
        ? new Surface(hardware, descriptor)
        : new TexelBuffer(hardware, descriptor);
  }

  private int[] filter(Surface surface, long[] dwords, int[] rest) {
    byte[] bits = bytes(dwords, imageDwords, samplerDwords);
    SamplerState sampler =
        samplers.computeIfAbsent(ByteBuffer.wrap(bits), key -> new SamplerState(hardware, bits));
    return new Filter(
            memory, surface, sampler, Arrays.copyOfRange(rest, samplerDwords, rest.length))
        .result();
  }

  private static byte[] bytes(long[] dwords, int first, int count) {
    ByteBuffer bytes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      bytes.putInt(i * Integer.BYTES, (int) dwords[first + i]);
    }
    return bytes.array();
  }

  private static long half(int[] dwords, int part) {
    return Integer.toUnsignedLong(dwords[2 * part]) | (long) dwords[2 * part + 1] << Integer.SIZE;
  }
}
