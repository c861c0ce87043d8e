package dev.wavesmith.emulator.memory;

import dev.wavesmith.Descriptors;
import dev.wavesmith.ImageInfo;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Puts a job's resources in the memory of a dispatch, and describes them. */
public final class JobResources {
  private record ImageKey(ImageInfo info, List<Memory> levels) {}

  private static final int MAX_IMAGE_BYTES = 1 << 30;

  private final Hardware hardware;
  private final Descriptors descriptors;
  private final GlobalMemory memory;
  private final Map<ImageKey, PlacedImage> images = new LinkedHashMap<>();

  /** The copies of the images may take this, and twice the memory that the job has for them. */
  private long spareBytes = 1 << 26;

  public JobResources(Hardware hardware, GlobalMemory memory) {
    this.hardware = hardware;
    this.memory = memory;
    descriptors = DescriptorWriter.emulated(hardware);
  }

  /**
   * A descriptor through which any access is a fault; {@code nothing} is an address with no bytes.
   */
  public byte[] unbound(ResourceKind kind, long nothing) {
    if (kind == ResourceKind.STORAGE_BUFFER || kind == ResourceKind.UNIFORM_BUFFER) {
      return descriptors.buffer(nothing, Integer.MAX_VALUE);
    }
    // The texture unit knows no format and no filter with all bits set.
    byte[] invalid = new byte[ArgumentLayout.descriptorBytes(kind, hardware)];
    Arrays.fill(invalid, (byte) -1);
    return invalid;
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

  /** Gives the job what the dispatch has left in its storage images. */
  public void finish() {
    images.values().forEach(PlacedImage::copyBack);
  }

  /** Throws {@link IllegalArgumentException} if the element cannot be of that kind. */
  public byte[] describe(Resource element, ResourceKind kind) {
    if (element instanceof Resource.Null) {
      return new byte[ArgumentLayout.descriptorBytes(kind, hardware)];
    }
    return switch (kind) {
      case STORAGE_BUFFER, UNIFORM_BUFFER -> {
        Resource.Buffer buffer = as(Resource.Buffer.class, element, kind);
        yield descriptors.buffer(
            memory.addressOf(buffer.memory()) + buffer.offset(), buffer.range());
      }
      case TEXEL_BUFFER -> {
        Resource.TexelBuffer buffer = as(Resource.TexelBuffer.class, element, kind);
        yield descriptors.texelBuffer(
            memory.addressOf(buffer.memory()), buffer.format(), buffer.texels());
      }
      case IMAGE, TEXTURE ->
          image(
              element instanceof Resource.Combined both
                  ? both.image()
                  : as(Image.class, element, kind),
              kind == ResourceKind.IMAGE);
      case SAMPLER ->
          descriptors.sampler(
              element instanceof Resource.Combined both
                  ? both.sampler()
                  : as(Resource.Sampling.class, element, kind).sampler());
      case COMBINED_TEXTURE_SAMPLER -> {
        Resource.Combined both = as(Resource.Combined.class, element, kind);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.writeBytes(image(both.image(), false));
        joined.writeBytes(descriptors.sampler(both.sampler()));
        yield joined.toByteArray();
      }
    };
  }

  private static <T> T as(Class<T> type, Resource element, ResourceKind kind) {
    if (!type.isInstance(element)) {
      throw new IllegalArgumentException(
          "the shader declares it as %s, but something else is bound"
              .formatted(kind.name().toLowerCase(Locale.ROOT)));
    }
    return type.cast(element);
  }

  private PlacedImage place(Image image) {
    var layout = descriptors.layout(image.info());
    spareBytes += 2 * image.levels().stream().distinct().mapToLong(Memory::size).sum();
    if (layout.bytes() > Math.min(spareBytes, MAX_IMAGE_BYTES)) {
      throw new UnsupportedFeatureException(
          "an image that takes %d bytes with its padding, levels and samples"
              .formatted(layout.bytes()));
    }
    spareBytes -= layout.bytes();
    return new PlacedImage(image, layout, memory);
  }

  private byte[] image(Image image, boolean isStorage) {
    ImageInfo info = image.info();
    PlacedImage placed =
        images.computeIfAbsent(new ImageKey(info, image.levels()), key -> place(image));
    Descriptors.View view = Descriptors.View.fromLevel(info, image.baseLevel());
    if (!isStorage) {
      return descriptors.texture(placed.address, info, view);
    }
    placed.writtenLevels.set(image.baseLevel());
    return descriptors.storageImage(placed.address, info, view);
  }
}
