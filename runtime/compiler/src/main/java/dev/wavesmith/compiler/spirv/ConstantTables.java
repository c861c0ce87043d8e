package dev.wavesmith.compiler.spirv;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** Lays constant arrays out as the shader's read-only data. Equal ones share their bytes. */
final class ConstantTables extends ReaderPart {
  private static final int ALIGNMENT = 16;

  /** Whether a constant of the module is or holds one of the {@link ConstantPointers}. */
  boolean holdPointers;

  /** Separate, because a table is laid out in the middle of a load. */
  private final Layout tableLayout;

  private final Map<Integer, ByteBuffer> contentsById = new HashMap<>();
  private final Map<Integer, Integer> offsetsById = new HashMap<>();
  private final Map<ByteBuffer, Integer> offsetsByContents = new HashMap<>();
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();

  ConstantTables(Context context) {
    super(context);
    tableLayout = new Layout(in, values);
  }

  ByteBuffer data() {
    return ByteBuffer.wrap(data.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Where a constant is in the data. The first call puts it there. */
  int offsetOf(int constant) {
    return offsetsById.computeIfAbsent(
        constant, id -> offsetsByContents.computeIfAbsent(contents(id), this::append));
  }

  /** The scalar at a byte offset inside a constant. */
  int scalarAt(int constant, int offset, int width) {
    ByteBuffer contents = contents(constant);
    long bits = 0;
    for (int i = 0; 8 * i < width; i++) {
      bits |= Byte.toUnsignedLong(contents.get(offset + i)) << (8 * i);
    }
    return b.constant(width, bits);
  }

  private int append(ByteBuffer contents) {
    int offset = data.size();
    if (offset + contents.capacity() > Limits.MEMORY_BYTES) {
      throw in.invalid(
          "constant arrays take more than the limit of " + Limits.MEMORY_BYTES + " bytes");
    }
    byte[] bytes = new byte[contents.capacity()];
    contents.get(0, bytes);
    data.writeBytes(bytes);
    return offset;
  }

  private ByteBuffer contents(int constant) {
    return contentsById.computeIfAbsent(constant, this::layOut);
  }

  private ByteBuffer layOut(int constant) {
    Type type = values.typeOf(constant);
    int first = values.first(constant);
    tableLayout.listNatural(type);
    byte[] bytes = new byte[Layout.alignUp(type.naturalBytes, ALIGNMENT)];
    for (int i = 0; i < type.scalars; i++) {
      int scalar = values.at(first + i);
      long bits = b.nir().isConstant(scalar) ? b.nir().bits(scalar) : 0;
      for (int at = tableLayout.offset(i); bits != 0; at++, bits >>>= 8) {
        bytes[at] = (byte) bits;
      }
    }
    return ByteBuffer.wrap(bytes);
  }
}
