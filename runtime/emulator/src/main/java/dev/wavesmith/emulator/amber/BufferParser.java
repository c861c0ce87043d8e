package dev.wavesmith.emulator.amber;

import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.emulator.amber.ScriptBuffer.Shape;
import dev.wavesmith.emulator.job.Scalar;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads one {@code BUFFER} or {@code IMAGE} declaration, from after the name. */
final class BufferParser {
  private final Tokens tokens;
  private final DataTypes types;
  private final ScriptFiles files;
  private final MemoryBudget budget;
  private int mipLevels = 1;
  private int samples = 1;

  BufferParser(Tokens tokens, DataTypes types, ScriptFiles files, MemoryBudget budget) {
    this.budget = budget;
    this.tokens = tokens;
    this.types = types;
    this.files = files;
  }

  ScriptBuffer buffer(String name) {
    if (tokens.accept("FORMAT")) {
      return formatted(name);
    }
    tokens.expect("DATA_TYPE");
    String type = tokens.word("a type");
    boolean std140 = !tokens.accept("STD430") && tokens.accept("STD140");
    ScriptBuffer buffer = new ScriptBuffer(name, types.layout(type, std140), budget);
    if (tokens.accept("SIZE")) {
      int size = tokens.count("a size");
      // As in Amber, a file has the last word on the size.
      if (!tokens.peek().equals("FILE")) {
        buffer.allocate(size);
      }
    } else if (tokens.peek().equals("WIDTH")) {
      buffer.allocate(shape(Dimension.DIM_2D, extent("WIDTH"), extent("HEIGHT"), 1));
      if (!tokens.hasWord()) {
        return buffer;
      }
    } else if (!tokens.peek().equals("DATA")) {
      throw tokens.expected("SIZE, WIDTH or DATA");
    }
    initialize(buffer);
    return buffer;
  }

  /** Such a buffer takes its size from a file, or else from what is copied to it. */
  private ScriptBuffer formatted(String name) {
    ScriptBuffer buffer = new ScriptBuffer(name, DataTypes.texel(tokens.word("a format")), budget);
    acceptLevelsAndSamples();
    if (tokens.accept("FILE")) {
      file(buffer);
    }
    return buffer;
  }

  private void acceptLevelsAndSamples() {
    while (tokens.peek().matches("MIP_LEVELS|SAMPLES")) {
      if (tokens.peek().equals("SAMPLES")) {
        samples = extent("SAMPLES");
      } else {
        mipLevels = extent("MIP_LEVELS");
      }
    }
  }

  /** The settings come in any order. */
  ScriptBuffer image(String name) {
    Layout layout = null;
    Dimension dimension = null;
    Map<String, Integer> extents = new HashMap<>();
    while (tokens.hasWord() && !tokens.peek().matches("DATA|FILL|SERIES_FROM|FILE")) {
      String setting = tokens.peek();
      switch (setting) {
        case "MIP_LEVELS", "SAMPLES" -> acceptLevelsAndSamples();
        case "WIDTH", "HEIGHT", "DEPTH" -> extents.put(setting, extent(setting));
        case "DIM_1D", "DIM_2D", "DIM_3D" -> dimension = Dimension.valueOf(tokens.word(setting));
        case "FORMAT", "DATA_TYPE" -> {
          tokens.expect(setting);
          layout = types.layout(tokens.word("a type or a format"), false);
        }
        default -> throw new ScriptFailure("an image has no setting '" + setting + "'");
      }
    }
    if (layout == null) {
      throw tokens.expected("FORMAT or DATA_TYPE");
    }
    if (dimension == null) {
      dimension = Dimension.DIM_2D;
      extents.putIfAbsent("HEIGHT", 1);
    }
    ScriptBuffer image = new ScriptBuffer(name, layout, budget);
    image.allocate(
        shape(
            dimension,
            given(extents, "WIDTH", true),
            given(extents, "HEIGHT", dimension != Dimension.DIM_1D),
            given(extents, "DEPTH", dimension == Dimension.DIM_3D)));
    if (tokens.hasWord()) {
      initialize(image);
    }
    return image;
  }

  private int given(Map<String, Integer> extents, String axis, boolean imageHasAxis) {
    if (imageHasAxis && !extents.containsKey(axis)) {
      throw tokens.expected(axis);
    }
    int extent = extents.getOrDefault(axis, 1);
    if (!imageHasAxis && extent > 1) {
      throw new ScriptFailure("an image of this dimension has no " + axis);
    }
    return extent;
  }

  private Shape shape(Dimension dimension, int width, int height, int depth) {
    if (Integer.bitCount(samples) != 1 || samples > 64) {
      throw new ScriptFailure("SAMPLES must be a power of two up to 64");
    }
    if (mipLevels > Integer.SIZE - Integer.numberOfLeadingZeros(width | height | depth)) {
      throw new ScriptFailure("the image is too small for " + mipLevels + " mip levels");
    }
    return new Shape(dimension, width, height, depth, mipLevels, samples);
  }

  private int extent(String keyword) {
    int extent = tokens.countAfter(keyword);
    if (extent == 0) {
      throw new ScriptFailure(keyword + " must be at least 1");
    }
    return extent;
  }

  private void initialize(ScriptBuffer buffer) {
    if (tokens.accept("DATA")) {
      data(buffer, tokens, true);
    } else if (tokens.accept("FILL")) {
      series(buffer, tokens.word("a value"), null);
    } else if (tokens.accept("SERIES_FROM")) {
      String start = tokens.word("a value");
      tokens.expect("INC_BY");
      series(buffer, start, tokens.word("a value"));
    } else if (tokens.accept("FILE")) {
      file(buffer);
    } else {
      throw tokens.expected("DATA, FILL, SERIES_FROM or FILE");
    }
  }

  private void file(ScriptBuffer buffer) {
    if (tokens.accept("BINARY")) {
      fill(buffer, files.read(tokens));
    } else if (tokens.accept("TEXT")) {
      data(buffer, new Tokens(SourceText.decode(files.read(tokens))), false);
    } else {
      tokens.accept("PNG");
      Picture picture = new Picture(files.read(tokens));
      acceptLevelsAndSamples();
      if (buffer.layout().stride() != Picture.TEXEL_BYTES) {
        throw new ScriptFailure("a PNG file needs a format with texels of four bytes");
      }
      if (buffer.elements() == 0) {
        buffer.allocate(shape(Dimension.DIM_2D, picture.width(), picture.height(), 1));
      }
      fill(buffer, picture.rgba());
    }
  }

  private static void fill(ScriptBuffer buffer, byte[] bytes) {
    if (buffer.elements() == 0) {
      buffer.allocate(Math.ceil((double) bytes.length / buffer.layout().stride()));
    }
    if (bytes.length != buffer.memory().size()) {
      throw new ScriptFailure(
          "the file has " + bytes.length + " bytes, and the buffer " + buffer.memory().size());
    }
    buffer.memory().view().put(bytes);
  }

  /** Reads a list of values. It gives its size to a buffer that has none. */
  private static void data(ScriptBuffer buffer, Tokens from, boolean untilEnd) {
    long[] values = new long[64];
    int count = 0;
    while (!(untilEnd && from.accept("END"))) {
      if (from.hasWord()) {
        if (count == values.length) {
          values = Arrays.copyOf(values, 2 * count);
        }
        values[count] =
            Literals.bits(
                from.word("a value"), buffer.type(count % buffer.layout().slots().size()));
        count++;
      } else if (!from.nextStatement()) {
        if (untilEnd) {
          throw new ScriptFailure("DATA has no END");
        }
        break;
      }
    }
    if (buffer.elements() == 0) {
      buffer.allocate(Math.ceil((double) count / buffer.layout().slots().size()));
    }
    if (count != buffer.values()) {
      throw new ScriptFailure(
          "'" + buffer.name() + "' needs " + buffer.values() + " values, and has " + count);
    }
    for (int i = 0; i < count; i++) {
      buffer.set(i, values[i]);
    }
  }

  /** Without a step, every value is the first. */
  private static void series(ScriptBuffer buffer, String start, @Nullable String step) {
    int period = buffer.layout().slots().size();
    for (int slot = 0; slot < period; slot++) {
      Scalar type = buffer.type(slot);
      IntToLongFunction value;
      long first = Literals.bits(start, type);
      if (step == null) {
        value = i -> first;
      } else if (type.isFloat()) {
        double from = Literals.real(start);
        double by = Literals.real(step);
        value = i -> Literals.floatBits(from + i * by, type);
      } else {
        long by = Literals.bits(step, type);
        value = i -> first + i * by;
      }
      for (int i = slot; i < buffer.values(); i += period) {
        buffer.set(i, value.applyAsLong(i));
      }
    }
  }
}
