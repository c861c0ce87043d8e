package dev.wavesmith.emulator.texture;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.ImageLayout;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.job.DeviceFault;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;

/** What an image's descriptor says. Levels and layers count from the first of its view. */
final class Surface extends Texels {
  final Dimension dimension;
  final boolean hasLayers;
  final int levels;
  final int layers;
  final boolean reversesBorder;

  private final ImageInfo info;
  private final ImageLayout placement;
  private final long base;
  private final int firstLevel;
  private final int firstLayer;

  Surface(Hardware hardware, byte[] descriptor) {
    super(hardware, hardware.descriptor("image"), descriptor);
    Layout layout = hardware.descriptor("image");
    String type = typeName(hardware, layout.get(descriptor, "type"));
    dimension =
        Dimension.valueOf(type.replaceAll("_multisampled|_array", "").toUpperCase(Locale.ROOT));
    hasLayers = type.endsWith("_array");
    boolean isMultisampled = type.contains("_multisampled");
    int depth = (int) layout.get(descriptor, "depth") + 1;
    int lastLevel = (int) layout.get(descriptor, "last_level");
    base =
        layout.get(descriptor, "base") << hardware.entry("descriptor_values", "image_base_shift");
    firstLevel = (int) layout.get(descriptor, "base_level");
    firstLayer = (int) layout.get(descriptor, "base_array");
    levels = isMultisampled ? 1 : lastLevel - firstLevel + 1;
    layers = hasLayers ? depth - firstLayer : 1;
    reversesBorder =
        layout.get(descriptor, "border_order")
            == hardware.entry("descriptor_values", "reversed_border");
    try {
      // Where a texel lies does not depend on the number of layers.
      info =
          new ImageInfo(
              format.name(),
              dimension == Dimension.CUBE ? Dimension.DIM_2D : dimension,
              false,
              (int) layout.get(descriptor, "width") + 1,
              (int) layout.get(descriptor, "height") + 1,
              dimension == Dimension.DIM_3D ? depth : 1,
              1,
              isMultisampled ? 1 : (int) layout.get(descriptor, "max_level") + 1,
              isMultisampled ? 1 << lastLevel : 1);
    } catch (IllegalArgumentException impossible) {
      throw new DeviceFault(
          "its image's descriptor is wrong: " + impossible.getMessage(), impossible);
    }
    if (levels < 1 || firstLevel + levels > info.levels() || layers < 1) {
      throw new DeviceFault("its image's view is empty, or reaches outside the image");
    }
    placement = DescriptorWriter.emulated(hardware).layout(info);
  }

  /** A cube has the type of an array of cubes, and so the longer of two names counts. */
  private static String typeName(Hardware hardware, long type) {
    return hardware.table("image_types").entrySet().stream()
        .filter(row -> row.getValue() == type)
        .map(Map.Entry::getKey)
        .max(Comparator.comparingInt(String::length))
        .orElseThrow(() -> new DeviceFault("its descriptor is of no image"));
  }

  /** Those along which it is filtered. */
  int axes() {
    return dimension == Dimension.DIM_1D ? 1 : dimension == Dimension.DIM_3D ? 3 : 2;
  }

  int size(int axis, int level) {
    int own = firstLevel + level;
    return axis == 0 ? info.widthAt(own) : axis == 1 ? info.heightAt(own) : info.slicesAt(own);
  }

  @Override
  long address(int[] place) {
    boolean isMultisampled = info.samples() > 1;
    int sample = isMultisampled ? place[3] : 0;
    long first = address(place, hasLayers ? place[axes()] : 0, isMultisampled ? 0 : place[3]);
    return first != OUTSIDE && isBelow(sample, info.samples())
        ? first + (long) sample * codec.bytes()
        : OUTSIDE;
  }

  /** Of the first sample. Only the image's own axes of {@code place} count. */
  long address(int[] place, int layer, int level) {
    boolean isInside = isBelow(level, levels) && isBelow(layer, layers);
    for (int axis = 0; axis < axes(); axis++) {
      isInside = isInside && isBelow(place[axis], size(axis, level));
    }
    if (!isInside) {
      return OUTSIDE;
    }
    int y = axes() > 1 ? place[1] : 0;
    return base
        + placement.offset(
            firstLevel + level, place[0], y, axes() > 2 ? place[2] : firstLayer + layer);
  }

  private static boolean isBelow(int index, int count) {
    return index >= 0 && index < count;
  }
}
