package dev.wavesmith.emulator.memory;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Sampler;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Builds the descriptors of a job's resources, by the layouts of the definitions. */
public final class Descriptors {
  private static final String VALUES = "descriptor_values";
  private static final Pattern CHANNEL = Pattern.compile("[RGBA](\\d+)");
  private static final List<String> SELECTS =
      List.of("select_x", "select_y", "select_z", "select_w");

  private final Hardware hardware;
  private final GlobalMemory memory;

  public Descriptors(Hardware hardware, GlobalMemory memory) {
    this.hardware = hardware;
    this.memory = memory;
  }

  /** The descriptors of a binding's elements, for a shader that declares it as {@code kind}. */
  public byte[] of(Binding binding, ResourceKind kind) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (Resource element : binding.elements()) {
      try {
        all.writeBytes(describe(element, kind));
      } catch (IllegalArgumentException e) {
        throw new DeviceFault(
            "set %d, binding %d: %s".formatted(binding.set(), binding.binding(), e.getMessage()),
            e);
      }
    }
    return all.toByteArray();
  }

  /** A raw buffer. Bounds are checked by the dword, so its size is rounded up to whole ones. */
  public byte[] buffer(long address, long bytes) {
    Layout layout = hardware.descriptor("buffer");
    byte[] descriptor = layout.create();
    layout.set(descriptor, "base", address);
    layout.set(descriptor, "size", (bytes + 3) & ~3);
    return descriptor;
  }

  private byte[] describe(Resource element, ResourceKind kind) {
    if (element instanceof Resource.Null) {
      return new byte[ArgumentLayout.descriptorBytes(kind, hardware)];
    }
    return switch (kind) {
      case STORAGE_BUFFER, UNIFORM_BUFFER -> {
        Resource.Buffer buffer = as(Resource.Buffer.class, element, kind);
        yield buffer(memory.addressOf(buffer.memory()) + buffer.offset(), buffer.range());
      }
      case TEXEL_BUFFER -> texelBuffer(as(Resource.TexelBuffer.class, element, kind));
      case IMAGE, TEXTURE ->
          image(
              element instanceof Resource.Combined both
                  ? both.image()
                  : as(Image.class, element, kind));
      case SAMPLER ->
          sampler(
              element instanceof Resource.Combined both
                  ? both.sampler()
                  : as(Sampler.class, element, kind));
      case COMBINED_TEXTURE_SAMPLER -> {
        Resource.Combined both = as(Resource.Combined.class, element, kind);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.writeBytes(image(both.image()));
        joined.writeBytes(sampler(both.sampler()));
        yield joined.toByteArray();
      }
    };
  }

  private static <T> T as(Class<T> type, Resource element, ResourceKind kind) {
    if (!type.isInstance(element)) {
      throw new IllegalArgumentException(
          "the shader declares it as " + key(kind) + ", but something else is bound");
    }
    return type.cast(element);
  }

  private byte[] texelBuffer(Resource.TexelBuffer buffer) {
    Layout layout = hardware.descriptor("buffer");
    byte[] descriptor = layout.create();
    setFormat(layout, descriptor, buffer.format());
    layout.set(descriptor, "base", memory.addressOf(buffer.memory()));
    layout.set(descriptor, "size", buffer.texels());
    int texelBits = channelBits(buffer.format()).stream().reduce(0, Integer::sum);
    layout.set(descriptor, "stride", texelBits / Byte.SIZE);
    if (layout.has("bounds_check")) {
      layout.set(descriptor, "bounds_check", hardware.entry(VALUES, "texel_bounds_check"));
    }
    return descriptor;
  }

  private byte[] image(Image image) {
    Layout layout = hardware.descriptor("image");
    byte[] descriptor = layout.create();
    setFormat(layout, descriptor, image.format());
    boolean isMultisampled = image.samples() > 1;
    String type =
        key(image.dimension())
            + (isMultisampled ? "_multisampled" : "")
            + (image.arrayed() ? "_array" : "");
    layout.set(descriptor, "type", row("image_types", type, "image type"));
    layout.set(
        descriptor,
        "base",
        memory.addressOf(image.memory()) >>> hardware.entry(VALUES, "image_base_shift"));
    layout.set(descriptor, "width", image.width() - 1L);
    layout.set(descriptor, "height", image.height() - 1L);
    layout.set(
        descriptor,
        "depth",
        (image.dimension() == Image.Dimension.DIM_3D ? image.depth() : image.layers()) - 1L);
    int lastLevel =
        isMultisampled ? Integer.numberOfTrailingZeros(image.samples()) : image.mipLevels() - 1;
    layout.set(descriptor, "base_level", image.baseMipLevel());
    layout.set(descriptor, "last_level", lastLevel);
    layout.set(descriptor, "max_level", lastLevel);
    return descriptor;
  }

  /** A channel that the format lacks reads as 0, or as 1 if it is alpha. */
  private void setFormat(Layout layout, byte[] descriptor, String format) {
    layout.set(descriptor, "format", row("texel_formats", format, "texel format"));
    if (layout.has("number_format")) {
      String numbers = format.substring(format.lastIndexOf('_') + 1);
      layout.set(descriptor, "number_format", row("number_formats", numbers, "number format"));
    }
    for (int channel = channelBits(format).size(); channel < SELECTS.size(); channel++) {
      String filler = channel == SELECTS.size() - 1 ? "select_one" : "select_zero";
      layout.set(descriptor, SELECTS.get(channel), hardware.entry(VALUES, filler));
    }
  }

  private static List<Integer> channelBits(String format) {
    return CHANNEL
        .matcher(format)
        .results()
        .map(channel -> Integer.valueOf(channel.group(1)))
        .toList();
  }

  private byte[] sampler(Sampler sampler) {
    Layout layout = hardware.descriptor("sampler");
    byte[] descriptor = layout.create();
    layout.set(descriptor, "address_u", hardware.entry("address_modes", key(sampler.addressU())));
    layout.set(descriptor, "address_v", hardware.entry("address_modes", key(sampler.addressV())));
    layout.set(descriptor, "address_w", hardware.entry("address_modes", key(sampler.addressW())));
    layout.set(descriptor, "mag_filter", hardware.entry("filters", key(sampler.magFilter())));
    layout.set(descriptor, "min_filter", hardware.entry("filters", key(sampler.minFilter())));
    layout.set(descriptor, "unnormalized", sampler.normalizedCoordinates() ? 0 : 1);
    setLod(layout, descriptor, "min_lod", sampler.minLod());
    setLod(layout, descriptor, "max_lod", sampler.maxLod());
    Sampler.Compare compare = sampler.compare();
    if (compare != null) {
      layout.set(descriptor, "compare", hardware.entry("compares", key(compare)));
    }
    // The image's format decides whether the colour is read as floats or integers.
    String color = key(sampler.borderColor()).replaceFirst("^(float|int)_", "");
    layout.set(descriptor, "border_color", hardware.entry("border_colors", color));
    return descriptor;
  }

  private void setLod(Layout layout, byte[] descriptor, String field, float lod) {
    long steps = (long) Math.scalb(lod, hardware.entry(VALUES, "lod_fraction_bits"));
    layout.set(
        descriptor, field, Math.max(0, Math.min(steps, Bits.ones(layout.field(field).width()))));
  }

  private long row(String table, String key, String what) {
    Long value = hardware.table(table).get(key);
    if (value == null) {
      throw new UnsupportedFeatureException("the " + what + " " + key + " is not supported");
    }
    return value;
  }

  private static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
