package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.amber.ScriptBuffer.Shape;
import dev.wavesmith.emulator.job.Image.Dimension;
import dev.wavesmith.emulator.job.Scalar;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads {@code BUFFER} and {@code IMAGE} declarations, from after the name. */
final class BufferParser {
  private final Tokens tokens;
  private final DataTypes types;
  private final ScriptFiles files;

  BufferParser(Tokens tokens, DataTypes types, ScriptFiles files) {
    this.tokens = tokens;
    this.types = types;
    this.files = files;
  }

  ScriptBuffer buffer(String name) {
    if (tokens.accept("FORMAT")) {
      Layout texel = DataTypes.texel(tokens.word("a format"));
      if (tokens.hasWord()) {
        // Such a buffer takes its size from a framebuffer or a picture.
        throw new UnsupportedFeatureException("BUFFER with FORMAT and " + tokens.peek());
      }
      return new ScriptBuffer(name, texel);
    }
    tokens.expect("DATA_TYPE");
    String type = tokens.word("a type");
    boolean std140 = !tokens.accept("STD430") && tokens.accept("STD140");
    ScriptBuffer buffer = new ScriptBuffer(name, types.layout(type, std140));
    if (tokens.accept("SIZE")) {
      buffer.allocate(tokens.count("a size"));
    } else if (tokens.peek().equals("WIDTH")) {
      buffer.allocate(new Shape(Dimension.DIM_2D, extent("WIDTH"), extent("HEIGHT"), 1, 1, 1));
    } else if (!tokens.peek().equals("DATA")) {
      throw tokens.expected("SIZE, WIDTH or DATA");
    }
    initialize(buffer);
    return buffer;
  }

  ScriptBuffer image(String name) {
    Layout layout = null;
    Dimension dimension = null;
    int mipLevels = 1;
    int samples = 1;
    while (layout == null || dimension == null || !tokens.peek().equals("WIDTH")) {
      if (tokens.accept("FORMAT")) {
        layout = DataTypes.texel(tokens.word("a format"));
      } else if (tokens.accept("DATA_TYPE")) {
        layout = types.layout(tokens.word("a type"), false);
      } else if (tokens.peek().equals("MIP_LEVELS")) {
        mipLevels = extent("MIP_LEVELS");
      } else if (tokens.peek().equals("SAMPLES")) {
        samples = extent("SAMPLES");
      } else if (tokens.peek().matches("DIM_[123]D")) {
        dimension = Dimension.valueOf(tokens.word("a dimension"));
      } else {
        throw tokens.expected(
            layout == null
                ? "FORMAT or DATA_TYPE"
                : dimension == null ? "DIM_1D, DIM_2D or DIM_3D" : "WIDTH");
      }
    }
    int width = extent("WIDTH");
    int height = dimension == Dimension.DIM_1D ? 1 : extent("HEIGHT");
    int depth = dimension == Dimension.DIM_3D ? extent("DEPTH") : 1;
    if (Integer.bitCount(samples) != 1 || samples > 64) {
      throw new ScriptFailure("SAMPLES must be a power of two up to 64");
    }
    if (mipLevels > Integer.SIZE - Integer.numberOfLeadingZeros(width | height | depth)) {
      throw new ScriptFailure("the image is too small for " + mipLevels + " mip levels");
    }
    ScriptBuffer image = new ScriptBuffer(name, layout);
    image.allocate(new Shape(dimension, width, height, depth, mipLevels, samples));
    if (tokens.hasWord()) {
      initialize(image);
    }
    return image;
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
      byte[] bytes = files.read(tokens);
      if (bytes.length != buffer.memory().size()) {
        throw new ScriptFailure(
            "the file has " + bytes.length + " bytes, and the buffer " + buffer.memory().size());
      }
      buffer.memory().view().put(bytes);
    } else if (tokens.accept("TEXT")) {
      data(buffer, new Tokens(SourceText.decode(files.read(tokens))), false);
    } else {
      throw new UnsupportedFeatureException("a buffer from a PNG file");
    }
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
        value = i -> type.encode(from + i * by);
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
