package dev.wavesmith.conformance.images;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.LavapipeDevice;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A shader that works out some expressions in each invocation, on lavapipe and then on the
 * emulator. They can use {@code id}, and four random integers {@code n}; {@code same} is those of
 * invocation 0.
 */
final class Comparison {
  static final int INVOCATIONS = 96;
  private static final int VECTOR_BYTES = 16;

  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder body = new StringBuilder();
  private final List<String> expressions = new ArrayList<>();
  private final List<Function<SplittableRandom, Binding>> bindings = new ArrayList<>();
  private final double tolerance;

  /** A float may be off by {@code tolerance} times the greater of 1 and its size. */
  Comparison(double tolerance) {
    this.tolerance = tolerance;
  }

  /** No bytes that it gives make an infinity or a NaN in any format. */
  static Memory texels(SplittableRandom random, String format, int count) {
    Memory memory = new Memory(count * TexelFormat.named(format).bytes());
    random.nextBytes(memory.bytes());
    for (int i = 0; format.contains("FLOAT") && i < memory.size(); i++) {
      memory.bytes()[i] &= (byte) 0xbb;
    }
    for (int i = 0; format.endsWith("32_SFLOAT") && i < memory.size(); i += Float.BYTES) {
      memory.view().putFloat(i, random.nextInt(256) / 256f);
    }
    return memory;
  }

  static Image image(SplittableRandom random, ImageInfo info, int baseLevel) {
    List<Memory> levels =
        IntStream.range(0, info.levels())
            .map(
                level ->
                    info.samples() > 1
                        ? 0
                        : info.widthAt(level) * info.heightAt(level) * info.slicesAt(level))
            .mapToObj(count -> texels(random, info.format(), count))
            .toList();
    return new Image(info, levels, baseLevel);
  }

  /** {@code qualifier} is empty, or goes after the binding with its comma. */
  void bind(
      String qualifier,
      String declaration,
      DescriptorType type,
      Function<SplittableRandom, Resource> resource) {
    int binding = bindings.size() + 2;
    declarations.append(
        "layout(binding = %d%s) uniform %s;\n".formatted(binding, qualifier, declaration));
    bindings.add(random -> new Binding(0, binding, type, List.of(resource.apply(random))));
  }

  void statement(String text) {
    body.append(text).append('\n');
  }

  /** An expression of floats or integers, of one or four components. */
  void compare(String expression) {
    statement(
        "results[%d + id] = bits(%s);".formatted(expressions.size() * INVOCATIONS, expression));
    expressions.add(expression);
  }

  void run() {
    String text =
        """
        #version 460
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        #extension GL_EXT_shader_image_int64 : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_shader_image_load_formatted : require
        #extension GL_KHR_memory_scope_semantics : require
        layout(local_size_x = %d) in;
        layout(binding = 0) readonly buffer Inputs { uvec4 inputs[]; };
        layout(binding = 1) writeonly buffer Results { uvec4 results[]; };
        %s
        uvec4 bits(vec4 value) { return floatBitsToUint(value); }
        uvec4 bits(float value) { return bits(vec4(value)); }
        uvec4 bits(uvec4 value) { return value; }
        uvec4 bits(ivec4 value) { return uvec4(value); }
        void main() {
        int id = int(gl_LocalInvocationIndex);
        ivec4 n = ivec4(inputs[id] >> 1), same = ivec4(inputs[0] >> 1);
        %s}
        """
            .formatted(INVOCATIONS, declarations, body);
    Shader shader =
        new Shader(
            new ShadercTranslator()
                .toSpirv(new Source(Language.GLSL, "images", text, "main", "spv1.5", Map.of())));
    List<Memory> expected = run(shader, new LavapipeDevice());
    List<ShaderCompiler> targets = Devices.targetsWithImages();
    for (int i = 0; i < Math.min(targets.size(), 3); i++) {
      ShaderCompiler target =
          targets.get(
              i == 0 ? 0 : Math.floorMod(text.hashCode() + i * targets.size() / 2, targets.size()));
      List<Memory> found = run(shader, new EmulatedDevice(target));
      assertWithMessage(Devices.id(target))
          .that(differences(expected.get(1).view(), found.get(1).view()))
          .isEmpty();
      for (int memory = 2; memory < expected.size(); memory++) {
        assertWithMessage("allocation %s on %s", memory, Devices.id(target))
            .that(found.get(memory).bytes())
            .isEqualTo(expected.get(memory).bytes());
      }
    }
  }

  private List<Memory> run(Shader shader, ComputeDevice device) {
    SplittableRandom random = new SplittableRandom(1);
    List<Binding> all = new ArrayList<>();
    all.add(Binding.storage(0, texels(random, "R32G32B32A32_UINT", INVOCATIONS)));
    all.add(Binding.storage(1, new Memory(expressions.size() * INVOCATIONS * VECTOR_BYTES)));
    bindings.forEach(binding -> all.add(binding.apply(random)));
    ComputeJob job = new ComputeJob(shader, PushConstants.NONE, all, 1, 1, 1);
    device.run(job);
    return job.memories();
  }

  /** The first of each expression. */
  private List<String> differences(ByteBuffer expected, ByteBuffer found) {
    List<String> differences = new ArrayList<>();
    for (int slot = 0; slot < expressions.size(); slot++) {
      int start = slot * INVOCATIONS * VECTOR_BYTES;
      String expression = expressions.get(slot);
      int[] wrong =
          IntStream.iterate(
                  start, at -> at < start + INVOCATIONS * VECTOR_BYTES, at -> at + Float.BYTES)
              .filter(
                  at ->
                      expected.getInt(at) != found.getInt(at)
                          && !isClose(expected.getFloat(at), found.getFloat(at)))
              .toArray();
      if (wrong.length > 0) {
        differences.add(
            "%s has %d wrong, first in invocation %d: %s (%#x), not %s (%#x)\n"
                .formatted(
                    expression,
                    wrong.length,
                    (wrong[0] - start) / VECTOR_BYTES,
                    found.getFloat(wrong[0]),
                    found.getInt(wrong[0]),
                    expected.getFloat(wrong[0]),
                    expected.getInt(wrong[0])));
      }
    }
    return differences;
  }

  private boolean isClose(float expected, float found) {
    return Math.abs(expected - found) < tolerance * Math.max(1, Math.abs(expected));
  }
}
