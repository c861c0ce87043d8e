package dev.wavesmith.cli;

import dev.wavesmith.CodeObject;
import dev.wavesmith.KernelInfo;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.generated.machine.Targets;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What {@code --reflect} writes: all that a host needs to pack the arguments of an object. */
record Reflection(
    String target, int waveSize, List<Kernel> kernels, Map<String, Descriptor> descriptors) {
  record Kernel(
      String name,
      List<Integer> workgroupSize,
      int maxInvocations,
      int sharedBytes,
      int pushConstantBytes,
      int argumentBytes,
      List<KernelInfo.Binding> bindings,
      List<KernelInfo.Argument> arguments) {}

  /** {@code template} has its dwords, with each field at its default. */
  record Descriptor(int bytes, List<Long> template, Map<String, Field> fields) {}

  /** {@code values} is null unless the field's values have names. */
  record Field(int firstBit, int bits, @Nullable Map<String, Long> values) {}

  static Reflection of(ShaderCompiler compiler, CodeObject object) {
    Hardware hardware = Targets.load(compiler.target(), compiler.waveSize()).hardware();
    boolean hasImages =
        !object.slots().isEmpty()
            || object.kernels().stream()
                .flatMap(kernel -> kernel.bindings().stream())
                .anyMatch(binding -> !binding.kind().name().endsWith("BUFFER"));
    boolean hasFormats =
        hasImages
            || object.kernels().stream()
                .flatMap(kernel -> kernel.bindings().stream())
                .anyMatch(binding -> binding.kind() == KernelInfo.DescriptorKind.TEXEL_BUFFER);
    Map<String, Descriptor> descriptors = new LinkedHashMap<>();
    for (String name : hasImages ? List.of("buffer", "image", "sampler") : List.of("buffer")) {
      descriptors.put(name, descriptor(hardware, hardware.descriptor(name), hasFormats));
    }
    return new Reflection(
        compiler.target(),
        compiler.waveSize(),
        object.kernels().stream().map(Reflection::kernel).toList(),
        descriptors);
  }

  private static Kernel kernel(KernelInfo kernel) {
    return new Kernel(
        kernel.name(),
        kernel.workgroupSize(),
        kernel.maxInvocations(),
        kernel.sharedBytes(),
        kernel.pushConstantBytes(),
        kernel.argumentBytes(),
        kernel.bindings(),
        kernel.arguments());
  }

  private static Descriptor descriptor(Hardware hardware, Layout layout, boolean namesValues) {
    IntBuffer words = ByteBuffer.wrap(layout.create()).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    List<Long> template = new ArrayList<>();
    while (words.hasRemaining()) {
      template.add(Integer.toUnsignedLong(words.get()));
    }
    Map<String, Field> fields = new TreeMap<>();
    layout
        .fields()
        .forEach(
            (name, field) -> {
              Map<String, Long> values = new TreeMap<>(hardware.table(tableOf(name)));
              boolean isNamed = namesValues && !values.isEmpty();
              fields.put(name, new Field(field.low(), field.width(), isNamed ? values : null));
            });
    return new Descriptor(layout.bytes(), template, fields);
  }

  private static String tableOf(String field) {
    return switch (field) {
      case "format" -> "texel_formats";
      case "number_format" -> "number_formats";
      case "type" -> "image_types";
      case "address_u", "address_v", "address_w" -> "address_modes";
      case "mag_filter", "min_filter" -> "filters";
      case "mip_filter" -> "mip_filters";
      case "compare" -> "compares";
      case "border_color" -> "border_colors";
      default -> "";
    };
  }
}
