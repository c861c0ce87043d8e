package dev.wavesmith.conformance.random;

import static dev.wavesmith.conformance.random.Expressions.call;

import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.BorderColor;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.conformance.images.Shape;
import dev.wavesmith.conformance.random.Picture.Format;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The images of a random program, and the statements that use them. An invocation writes only its
 * own texels, and samples where no rounding of a coordinate could choose another texel.
 */
final class Images {
  private static final List<Shape> SHAPES =
      List.of(Shape.LINE, Shape.LINES, Shape.PLANE, Shape.PLANES, Shape.VOLUME);
  private static final int SET = 1;
  private static final int TEXTURES = 3;
  private static final int OWN_TEXELS = 2;
  private static final int ROW = 2 * Interface.COUNTER_OPERATIONS.size();
  private static final Type WORDS = Type.UINT.withLength(4);

  private final Dice dice;
  private final Code code;
  private final Expressions expressions;

  /** For loads and stores. */
  private final Picture canvas;

  /** For atomics: a row of counters, and then a texel for each invocation. */
  private final Picture tallies;

  private final Picture texture;
  private final Sampler sampler;
  private final boolean combined;

  Images(Dice dice, Code code, Expressions expressions, int invocations) {
    this.dice = dice;
    this.code = code;
    this.expressions = expressions;
    Shape shape = dice.of(SHAPES);
    List<Integer> extents = new ArrayList<>(List.of(5, 3).subList(0, shape.coordinates() - 1));
    extents.add(OWN_TEXELS * invocations / extents.stream().reduce(1, Math::multiplyExact) + 1);
    canvas = new Picture(dice.of(List.of(Format.values())), shape, extents, 1);
    tallies = new Picture(Format.R32_UINT, Shape.PLANE, List.of(ROW, 2 + invocations / ROW), 1);
    Shape sampled = dice.percent(40) ? Shape.PLANE : dice.of(SHAPES);
    texture =
        new Picture(
            dice.of(List.of(Format.values())),
            sampled,
            List.of(dice.between(4, 9), dice.between(2, 5), 3).subList(0, sampled.coordinates()),
            dice.between(1, 3));
    List<AddressMode> modes =
        List.of(
            AddressMode.REPEAT,
            AddressMode.MIRRORED_REPEAT,
            AddressMode.CLAMP_TO_EDGE,
            AddressMode.CLAMP_TO_BORDER);
    sampler =
        new Sampler(
            Filter.NEAREST,
            Filter.NEAREST,
            Filter.NEAREST,
            dice.of(modes),
            dice.of(modes),
            dice.of(modes),
            texture.format().isNormalized()
                ? BorderColor.FLOAT_OPAQUE_BLACK
                : BorderColor.INT_OPAQUE_BLACK,
            0,
            0,
            texture.levels(),
            true,
            null);
    combined = dice.percent(50);
  }

  void declare() {
    String layout = "layout(set = " + SET + ", binding = ";
    code.line(
        layout
            + "0, %s) uniform %s canvas;"
                .formatted(canvas.format().qualifier, canvas.type("image")));
    code.line(layout + "1, r32ui) uniform uimage2D tallies;");
    code.line(
        layout
            + "2) uniform %s textures[%d];"
                .formatted(texture.type(combined ? "sampler" : "texture"), TEXTURES));
    if (!combined) {
      code.line(layout + "3) uniform sampler nearest;");
    }
  }

  List<Binding> bindings(Dice inputs) {
    List<Binding> bindings = new ArrayList<>();
    for (Picture picture : List.of(canvas, tallies)) {
      bindings.add(
          new Binding(
              SET,
              bindings.size(),
              DescriptorType.STORAGE_IMAGE,
              List.of(picture.withRandomTexels(inputs))));
    }
    List<Resource> textures =
        Stream.generate(() -> texture.withRandomTexels(inputs))
            .limit(TEXTURES)
            .<Resource>map(image -> combined ? new Resource.Combined(image, sampler) : image)
            .toList();
    if (combined) {
      bindings.add(new Binding(SET, 2, DescriptorType.COMBINED_IMAGE_SAMPLER, textures));
    } else {
      bindings.add(new Binding(SET, 2, DescriptorType.SAMPLED_IMAGE, textures));
      bindings.add(
          new Binding(SET, 3, DescriptorType.SAMPLER, List.of(new Resource.Sampling(sampler))));
    }
    return bindings;
  }

  void statement(Spread spread) {
    switch (dice.below(10)) {
      case 0 -> declareTexel(canvas, call("imageLoad", "canvas", ownTexel()), Spread.DIVERGENT);
      case 1, 2 ->
          code.line(
              call(
                      "imageStore",
                      "canvas",
                      ownTexel(),
                      canvas.format().encoded(expressions.of(WORDS, spread, 1)))
                  + ";");
      case 3 -> count(spread);
      case 4 -> ownAtomic(spread);
      case 5, 6 -> declareTexel(texture, fetch(spread), spread);
      default ->
          declareTexel(
              texture,
              texture.shape().axes == 2 && dice.percent(40) ? gather(spread) : sample(spread),
              spread);
    }
  }

  /** Often only some channels are kept, so that fewer are read. */
  private void declareTexel(Picture picture, String texel, Spread spread) {
    String channels = dice.of("x", "w", "yz", "xw", "zyx", "xyzw", "xyzw");
    Type type = Type.UINT.withLength(channels.length());
    String name = code.freshName("t");
    code.declare(
        "%s %s = %s.%s;".formatted(type, name, picture.format().decoded(texel), channels),
        Variable.mutable(name, type, spread));
  }

  private static String vector(Type component, int length, IntFunction<String> parts) {
    return call(
        component.withLength(length).toString(),
        IntStream.range(0, length).mapToObj(parts).toArray(String[]::new));
  }

  private String ownTexel() {
    String index =
        "(gid * %du + %s)".formatted(OWN_TEXELS, expressions.below(OWN_TEXELS, Spread.DIVERGENT));
    List<Integer> extents = canvas.extents();
    return vector(
        Type.INT,
        extents.size(),
        axis ->
            "%s / %du %% %du"
                .formatted(
                    index,
                    extents.stream().limit(axis).reduce(1, Math::multiplyExact),
                    extents.get(axis)));
  }

  /** Every atomic on one counter is the same operation, so their order does not matter. */
  private void count(Spread spread) {
    int operation = dice.below(Interface.COUNTER_OPERATIONS.size());
    code.line(
        "imageAtomic%s(tallies, ivec2(%du + %s, 0), %s);"
            .formatted(
                Interface.COUNTER_OPERATIONS.get(operation),
                2 * operation,
                expressions.below(2, spread),
                expressions.of(Type.UINT, spread, 1)));
  }

  private void ownAtomic(Spread spread) {
    String texel = "tallies, ivec2(gid %% %1$du, 1u + gid / %1$du)".formatted(ROW);
    String value = expressions.of(Type.UINT, spread, 1);
    String atomic =
        switch (dice.below(4)) {
          case 0 -> call("imageAtomicExchange", texel, value);
          case 1 ->
              call(
                  "imageAtomicCompSwap",
                  texel,
                  call("imageAtomicOr", texel, "0u") + " ^ " + expressions.below(2, spread),
                  value);
          default -> call("imageAtomic" + dice.of(Interface.COUNTER_OPERATIONS), texel, value);
        };
    String name = code.freshName("t");
    code.declare(
        "uint " + name + " = " + atomic + ";", Variable.mutable(name, Type.UINT, Spread.DIVERGENT));
  }

  private String anyTexture(Spread spread) {
    boolean constant = dice.percent(50);
    String index =
        constant
            ? "" + dice.below(TEXTURES)
            : call("nonuniformEXT", expressions.below(TEXTURES, spread));
    if (combined) {
      return "textures[" + index + "]";
    }
    String pair = call(texture.type("sampler"), "textures[" + index + "]", "nearest");
    return constant ? pair : call("nonuniformEXT", pair);
  }

  private String anyLevel(Spread spread) {
    return dice.percent(40) ? "0u" : expressions.below(texture.levels(), spread);
  }

  private String extentAt(String level, int axis) {
    int extent = texture.extents().get(axis);
    return axis < texture.shape().axes
        ? "max(%du >> %s, 1u)".formatted(extent, level)
        : extent + "u";
  }

  private String fetch(Spread spread) {
    String level = anyLevel(spread);
    String place =
        vector(
            Type.INT,
            texture.shape().coordinates(),
            axis -> expressions.below(16, spread) + " % " + extentAt(level, axis));
    return call("texelFetch", anyTexture(spread), place, "int(" + level + ")");
  }

  /** A point so far into a texel, which may lie outside the image. */
  private String point(String level, double within, Spread spread) {
    return vector(
        Type.floats(32),
        texture.shape().coordinates(),
        axis ->
            axis < texture.shape().axes
                ? "(float(%s) - %s) / float(%s)"
                    .formatted(expressions.below(16, spread), 4 - within, extentAt(level, axis))
                : "float" + expressions.below(texture.extents().get(axis) + 1, spread));
  }

  private String constantOffset() {
    return vector(Type.INT, texture.shape().axes, axis -> "" + dice.between(-8, 7));
  }

  private String sample(Spread spread) {
    String level = anyLevel(spread);
    String operands =
        String.join(", ", anyTexture(spread), point(level, 0.5, spread), "float(" + level + ")");
    return dice.percent(30)
        ? call("textureLodOffset", operands, constantOffset())
        : call("textureLod", operands);
  }

  private String gather(Spread spread) {
    String operands = anyTexture(spread) + ", " + point("0u", 0, spread);
    String channel = "" + dice.below(4);
    if (dice.percent(50)) {
      return call("textureGather", operands, channel);
    }
    String offset =
        dice.percent(50)
            ? constantOffset()
            : vector(Type.INT, 2, axis -> "int" + expressions.below(16, spread) + " - 8");
    return call("textureGatherOffset", operands, offset, channel);
  }
}
