package dev.wavesmith.conformance.images;

import static dev.wavesmith.conformance.images.Shape.first;

import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.BorderColor;
import dev.wavesmith.Sampler.Compare;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Resource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Samples, gathers and fetches of each shape. Places keep away from the edges of texels, and levels
 * from the middle between two, where Vulkan lets devices differ.
 */
@Tag("conformance")
class SamplingAgainstLavapipeTest {
  private static final int SAMPLERS = 5;
  private static final int LEVELS = 3;

  static Stream<Arguments> cases() {
    return Arrays.stream(Shape.values())
        .filter(shape -> !shape.isMultisampled())
        .flatMap(
            shape -> IntStream.range(0, SAMPLERS).mapToObj(number -> Arguments.of(shape, number)));
  }

  /** Together they have every address mode on each axis, and each filter with each other. */
  @SuppressWarnings("EnumOrdinal") // Any order will do.
  private static Sampler sampler(Shape shape, int number, boolean compares) {
    AddressMode[] modes = AddressMode.values();
    return new Sampler(
        number % 2 == 0 ? Filter.LINEAR : Filter.NEAREST,
        number < 2 ? Filter.LINEAR : Filter.NEAREST,
        number % 3 == 0 ? Filter.LINEAR : Filter.NEAREST,
        modes[number],
        modes[(number + 1) % modes.length],
        modes[(number + 3) % modes.length],
        BorderColor.values()[2 * (number % 3)],
        number == 4 ? 1 : 0,
        number == 3 ? 0.25f : 0,
        number == 1 ? 1.25f : 100,
        true,
        compares ? Compare.values()[(number + shape.ordinal()) % Compare.values().length] : null);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agree(Shape shape, int number) {
    Comparison test = new Comparison(1e-4);
    int baseLevel = number == 2 ? 1 : 0;
    for (boolean compares : shape == Shape.VOLUME ? List.of(false) : List.of(false, true)) {
      test.bind(
          "",
          "sampler" + shape.glsl + (compares ? "Shadow depths" : " colours"),
          DescriptorType.COMBINED_IMAGE_SAMPLER,
          random ->
              new Resource.Combined(
                  Comparison.image(
                      random,
                      shape.info(compares ? "D32_SFLOAT" : "R32G32B32A32_SFLOAT", LEVELS),
                      baseLevel),
                  sampler(shape, number, compares)));
    }
    test.statement(
        """
        vec4 place = (vec4(n % 48 - 20) + vec4(0.3, 0.41, 0.37, 0)) / 16;
        vec4 fixed_place = (vec4(same % 16) + 0.3) / 16;
        float layer = float(n.w % 9 - 2) / 2, level = float(n.w / 9 % 8 - 1) / 2 + 0.2, reference = float(n.w / 72 % 64) / 64 + 0.001;
        """);
    String layer = shape.isArrayed() ? ", layer" : "";
    int count = shape.axes + (shape.isArrayed() ? 1 : 0);
    String place = vector(count, first("place", shape.axes) + layer);
    String compared =
        vector(
            Math.min(4, Math.max(3, count + 1)),
            first("place", shape.axes) + (shape == Shape.LINE ? ", 0" : layer) + ", reference");
    String offset = first("ivec4(-8, 7, 3, 0)", shape.axes);
    test.compare("textureLod(colours, %s, level)".formatted(place));
    test.compare("textureLod(colours, %s, 0).wyyw".formatted(place));
    test.compare("textureLod(colours, %s, 1.2).z".formatted(first("fixed_place", count)));
    gradients(test, shape, place, compared, offset, baseLevel);
    if (shape.axes == 2 || shape.isCube()) {
      gathers(test, shape, place, number);
    }
    if (!shape.isCube()) {
      test.compare("textureLodOffset(colours, %s, level, %s)".formatted(place, offset));
      test.compare("textureLodOffset(colours, %s, 0, %s).yzzw".formatted(place, offset));
      test.compare("texelFetch(colours, %s, n.w %% 4)".formatted(first("(n % 9 - 1)", count)));
      test.statement("ivec4 near = n %% 2; %s -= %s;".formatted(first("near", shape.axes), offset));
      test.compare("texelFetchOffset(colours, %s, 0, %s)".formatted(first("near", count), offset));
    }
    if (!shape.isCube() && !shape.isArrayed()) {
      test.compare(
          "textureProjLod(colours, %s * 4, level)".formatted(vector(count + 1, place + ", 1")));
    }
    if (shape == Shape.LINE || shape == Shape.LINES || shape == Shape.PLANE) {
      test.compare("textureLod(depths, %s, level)".formatted(compared));
      test.compare("textureLod(depths, %s, 0)".formatted(compared));
      test.compare("textureLodOffset(depths, %s, level, %s)".formatted(compared, offset));
      test.compare("textureLodOffset(depths, %s, 0, %s)".formatted(compared, offset));
    }
    if (shape == Shape.PLANE) {
      test.compare("textureProjLod(depths, vec4(%s, 1) / 2, level)".formatted(compared));
    }
    test.statement(
        "ivec4 size = ivec4(0); %s = textureSize(colours, n.x %% 2);"
            .formatted(first("size", shape.isCube() ? count - 1 : count)));
    test.compare("vec4(size.xyz, textureQueryLevels(colours))");
    test.run();
  }

  private static String vector(int count, String parts) {
    return (count == 1 ? "float" : "vec" + count) + "(" + parts + ")";
  }

  /** Only one component is not 0, so that every way to estimate the level gives the same. */
  private static void gradients(
      Comparison test, Shape shape, String place, String compared, String offset, int baseLevel) {
    test.statement(
        """
        vec4 step = vec4(equal(ivec4(id %% %d), ivec4(0, 1, 2, 3))) * vec3(0.25, 2, 4)[id / 6 %% 3] / vec4(%s);
        vec4 across = id / 3 %% 2 == 0 ? step : vec4(0), down = step - across;
        """
            .formatted(shape.axes, baseLevel == 0 ? "13, 7, 5, 1" : "6, 3, 2, 1"));
    String both = first("across", shape.axes) + ", " + first("down", shape.axes);
    if (shape.isCube()) {
      // These ask for the last level. CubeGradientTest checks the others against the specification.
      test.statement("across *= 4096; down *= 4096;");
    }
    test.compare("textureGrad(colours, %s, %s)".formatted(place, both));
    if (shape != Shape.VOLUME && shape != Shape.CUBES) {
      test.compare("textureGrad(depths, %s, %s)".formatted(compared, both));
    }
    if (!shape.isCube()) {
      test.compare("textureGradOffset(colours, %s, %s, %s).xxzw".formatted(place, both, offset));
    }
    if (!shape.isCube() && shape != Shape.VOLUME) {
      test.compare("textureGradOffset(depths, %s, %s, %s)".formatted(compared, both, offset));
    }
  }

  private static void gathers(Comparison test, Shape shape, String place, int number) {
    test.compare("textureGather(colours, %s, %d)".formatted(place, number % 4));
    test.compare("textureGather(depths, %s, reference)".formatted(place));
    if (!shape.isCube()) {
      String offsets = "ivec2[](ivec2(1, 2), ivec2(-3, 0), ivec2(0, 0), ivec2(-32, 31))";
      test.compare("textureGatherOffset(colours, %s, n.zw %% 64 - 32, 1)".formatted(place));
      test.compare("textureGatherOffset(depths, %s, reference, n.zw %% 64 - 32)".formatted(place));
      test.compare("textureGatherOffsets(colours, %s, %s, 2)".formatted(place, offsets));
      test.compare("textureGatherOffsets(depths, %s, reference, %s)".formatted(place, offsets));
    }
  }
}
