package dev.wavesmith.compiler.resource;

import dev.wavesmith.Descriptors;
import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageLayout;
import dev.wavesmith.Sampler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.meaning.Bits;
import java.util.Locale;

/** Fills descriptors from a processor's tables. */
public final class DescriptorWriter extends Descriptors {
  private static final String VALUES = "descriptor_values";

  private final Hardware hardware;
  private final boolean takesSamples;

  private DescriptorWriter(Hardware hardware, boolean takesSamples) {
    this.hardware = hardware;
    this.takesSamples = takesSamples;
  }

  public static Descriptors of(Hardware hardware) {
    return new DescriptorWriter(hardware, false);
  }

  /**
   * For the emulator, which also has multisampled images in the linear layout, with the samples of
   * a texel side by side. No GPU does.
   */
  public static Descriptors emulated(Hardware hardware) {
    return new DescriptorWriter(hardware, true);
  }

  @Override
  public byte[] buffer(long address, long bytes) {
    Layout layout = hardware.descriptor("buffer");
    byte[] descriptor = layout.create();
    layout.set(descriptor, "base", address);
    layout.set(descriptor, "size", (bytes + 3) & ~3);
    return descriptor;
  }

  @Override
  public byte[] texelBuffer(long address, String format, long texels) {
    Layout layout = hardware.descriptor("buffer");
    byte[] descriptor = layout.create();
    TexelFormat texel = TexelFormat.named(format);
    texel.write(hardware, layout, descriptor);
    layout.set(descriptor, "base", address);
    layout.set(descriptor, "size", texels);
    layout.set(descriptor, "stride", texel.bytes());
    if (layout.has("bounds_check")) {
      layout.set(descriptor, "bounds_check", hardware.entry(VALUES, "texel_bounds_check"));
    }
    return descriptor;
  }

  @Override
  public ImageLayout layout(ImageInfo image) {
    requireImages();
    if (image.samples() > 1 && !takesSamples) {
      throw new UnsupportedFeatureException("a multisampled image has no linear layout");
    } else if (Integer.bitCount(TexelFormat.named(image.format()).bytes()) != 1) {
      throw new UnsupportedFeatureException("an image of " + image.format() + " is not supported");
    }
    return new LinearLayout(hardware, image);
  }

  @Override
  public byte[] texture(long address, ImageInfo image, View view) {
    boolean isMultisampled = image.samples() > 1;
    String type =
        key(image.dimension())
            + (isMultisampled ? "_multisampled" : "")
            + (image.arrayed() ? "_array" : "");
    return image(address, image, view, type);
  }

  @Override
  public byte[] storageImage(long address, ImageInfo image, View view) {
    return image.dimension() == ImageInfo.Dimension.CUBE
        ? image(address, image, view, key(ImageInfo.Dimension.DIM_2D) + "_array")
        : texture(address, image, view);
  }

  private byte[] image(long address, ImageInfo image, View view, String type) {
    ImageLayout texels = layout(image);
    int shift = hardware.entry(VALUES, "image_base_shift");
    if ((address & Bits.ones(shift)) != 0) {
      throw new IllegalArgumentException(
          "an image's address must be a multiple of " + (1 << shift));
    } else if (!isWithin(view.firstLevel(), view.levels(), image.levels())
        || !isWithin(view.firstLayer(), view.layers(), image.layers())) {
      throw new IllegalArgumentException("the view is empty, or reaches outside the image");
    }
    Layout layout = hardware.descriptor("image");
    byte[] descriptor = layout.create();
    TexelFormat texel = TexelFormat.named(image.format());
    texel.write(hardware, layout, descriptor);
    layout.set(descriptor, "type", hardware.entry("image_types", type));
    layout.set(descriptor, "base", address >>> shift);
    layout.set(descriptor, "width", image.width() - 1L);
    layout.set(descriptor, "height", image.height() - 1L);
    layout.set(
        descriptor, "depth", Math.max(image.depth(), view.firstLayer() + view.layers()) - 1L);
    layout.set(descriptor, "base_array", view.firstLayer());
    // A multisampled image has one level, so these fields are free to count its samples.
    int samples = Integer.numberOfTrailingZeros(image.samples());
    layout.set(descriptor, "base_level", view.firstLevel());
    layout.set(descriptor, "last_level", samples + view.firstLevel() + view.levels() - 1L);
    layout.set(descriptor, "max_level", samples + image.levels() - 1L);
    if (texel.startsWithAlpha()) {
      layout.set(descriptor, "border_order", hardware.entry(VALUES, "reversed_border"));
    }
    if (layout.has("pitch")) {
      long row = texels.rowBytes(0);
      long pitch =
          image.levels() > 1 ? texels.sliceBytes() / row : row / texel.bytes() / image.samples();
      layout.set(descriptor, "pitch", pitch - 1);
    }
    return descriptor;
  }

  private static boolean isWithin(int first, int count, int size) {
    return first >= 0 && count > 0 && count <= size - first;
  }

  @Override
  public byte[] sampler(Sampler sampler) {
    requireImages();
    Layout layout = hardware.descriptor("sampler");
    byte[] descriptor = layout.create();
    layout.set(descriptor, "address_u", hardware.entry("address_modes", key(sampler.addressU())));
    layout.set(descriptor, "address_v", hardware.entry("address_modes", key(sampler.addressV())));
    layout.set(descriptor, "address_w", hardware.entry("address_modes", key(sampler.addressW())));
    layout.set(descriptor, "mag_filter", hardware.entry("filters", key(sampler.magFilter())));
    layout.set(descriptor, "min_filter", hardware.entry("filters", key(sampler.minFilter())));
    layout.set(descriptor, "mip_filter", hardware.entry("mip_filters", key(sampler.mipFilter())));
    layout.set(descriptor, "unnormalized", sampler.normalizedCoordinates() ? 0 : 1);
    setLevel(layout, descriptor, "min_lod", sampler.minLod(), false);
    setLevel(layout, descriptor, "max_lod", sampler.maxLod(), false);
    setLevel(layout, descriptor, "lod_bias", sampler.lodBias(), true);
    Sampler.Compare compare = sampler.compare();
    if (compare != null) {
      layout.set(descriptor, "compare", hardware.entry("compares", key(compare)));
    }
    String color = key(sampler.borderColor()).replaceFirst("^(float|int)_", "");
    layout.set(descriptor, "border_color", hardware.entry("border_colors", color));
    return descriptor;
  }

  /** A level beyond its field's range is beyond every image's too, so the nearest one will do. */
  private void setLevel(
      Layout layout, byte[] descriptor, String field, float level, boolean isSigned) {
    long steps = (long) Math.scalb(level, hardware.entry(VALUES, "lod_fraction_bits"));
    long ones = Bits.ones(layout.field(field).width());
    long most = isSigned ? ones >> 1 : ones;
    layout.set(descriptor, field, Math.max(isSigned ? ~most : 0, Math.min(steps, most)) & ones);
  }

  private void requireImages() {
    if (!hardware.features().contains("images")) {
      throw new UnsupportedFeatureException(hardware.processor() + " has no images or samplers");
    }
  }

  private static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
