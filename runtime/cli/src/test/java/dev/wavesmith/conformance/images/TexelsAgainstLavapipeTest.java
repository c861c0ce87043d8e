package dev.wavesmith.conformance.images;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.conformance.images.Shape.first;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.BorderColor;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.generated.machine.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads, stores and atomics, in each shape and each format. */
@Tag("conformance")
class TexelsAgainstLavapipeTest {
  private static final int TEXELS = 80;

  /** These have no row of their own in the definitions. */
  private static final List<String> REORDERED =
      List.of(
          "B8G8R8A8_UNORM",
          "B8G8R8A8_SRGB",
          "B8G8R8A8_SINT",
          "A8B8G8R8_SNORM_PACK32",
          "A2R10G10B10_UNORM_PACK32",
          "R5G6B5_UNORM_PACK16",
          "A1R5G5B5_UNORM_PACK16",
          "B5G5R5A1_UNORM_PACK16",
          "R4G4B4A4_UNORM_PACK16",
          "B4G4R4A4_UNORM_PACK16",
          "D16_UNORM",
          "D32_SFLOAT");

  @ParameterizedTest
  @EnumSource
  void eachShapeAgrees(Shape shape) {
    Comparison test = new Comparison(0);
    int count = Math.min(3, shape.axes + (shape.isArrayed() ? 1 : 0));
    // Each invocation has a texel of its own, and some lie outside.
    String spread =
        count == 1
            ? "id - 2, 0, 0"
            : count == 2 ? "id % 16 - 1, id / 16, 0" : "id % 4 - 1, id / 4 % 4 * 2, id / 16";
    test.statement("ivec3 place = ivec3(" + spread + ");");
    String at = first("place", count) + (shape.isMultisampled() ? ", n.x % 4" : "");
    for (Atomics kind : Atomics.values()) {
      ImageInfo info = shape.info(kind.format, 2);
      String type = kind.prefix + "image" + shape.glsl;
      test.bind(
          ", " + kind.qualifier,
          "coherent " + type + " " + kind,
          DescriptorType.STORAGE_IMAGE,
          random ->
              Comparison.image(random, info, info.levels() > 1 && kind == Atomics.SIGNED ? 1 : 0));
      kind.compare(test, kind + ", " + at);
    }
    test.bind(
        ", rgba16i",
        "iimage" + shape.glsl + " wide",
        DescriptorType.STORAGE_IMAGE,
        random -> Comparison.image(random, shape.info("R16G16B16A16_SINT", 1), 0));
    test.statement("imageStore(wide, %s, n %% 60000 - 30000);".formatted(at));
    test.compare("imageLoad(wide, %s).wzxx".formatted(at));
    test.run();
  }

  @Test
  void texelBuffersAgree() {
    Comparison test = new Comparison(0);
    for (Atomics kind : Atomics.values()) {
      test.bind(
          ", " + kind.qualifier,
          "coherent " + kind.prefix + "imageBuffer " + kind,
          DescriptorType.STORAGE_TEXEL_BUFFER,
          random ->
              new Resource.TexelBuffer(
                  Comparison.texels(random, kind.format, TEXELS), kind.format, TEXELS));
      kind.compare(test, kind + ", id - 2");
    }
    test.run();
  }

  @Test
  void nullDescriptorsAgree() {
    Comparison test = new Comparison(0);
    test.bind(
        ", r32ui", "uimage2D storage", DescriptorType.STORAGE_IMAGE, random -> new Resource.Null());
    test.bind(
        "",
        "usamplerBuffer texels",
        DescriptorType.UNIFORM_TEXEL_BUFFER,
        random -> new Resource.Null());
    test.statement("imageStore(storage, n.xy % 2, uvec4(n));");
    test.compare(
        "uvec4(imageLoad(storage, n.xy % 2).x, imageAtomicAdd(storage, ivec2(0), 1), imageSize(storage))");
    test.compare("uvec4(texelFetch(texels, id).xyz, textureSize(texels))");
    test.run();
  }

  /** The formats that have atomics. */
  private enum Atomics {
    UNSIGNED("R32_UINT", "r32ui", "u", "uint(n.%s)", "uvec4(%s)"),
    SIGNED("R32_SINT", "r32i", "i", "(n.%s << 1)", "ivec4(%s)"),
    LONG("R64_UINT", "r64ui", "u64", "(uint64_t(n.%s) * 0x987654321ul)", "unpackUint2x32(%s).xyxy"),
    SIGNED_LONG(
        "R64_SINT", "r64i", "i64", "(int64_t(n.%s) * 0x987654321l)", "unpackInt2x32(%s).xyxy"),
    REAL("R32_SFLOAT", "r32f", "", "float(n.%s %% 100)", "%s");

    final String format;
    final String qualifier;
    final String prefix;
    private final String value;
    private final String shown;

    Atomics(String format, String qualifier, String prefix, String value, String shown) {
      this.format = format;
      this.qualifier = qualifier;
      this.prefix = prefix;
      this.value = value;
      this.shown = shown;
    }

    void compare(Comparison test, String texel) {
      Consumer<String> check = call -> test.compare(shown.formatted(call));
      test.statement("imageStore(%s, %svec4(%s));".formatted(texel, prefix, value.formatted("x")));
      List<String> names =
          this == REAL
              ? List.of("Add", "Exchange")
              : List.of("Add", "Min", "Max", "And", "Or", "Xor", "Exchange");
      for (int i = 0; i < names.size(); i++) {
        check.accept(
            "imageAtomic%s(%s, %s)"
                .formatted(names.get(i), texel, value.formatted("yzw".charAt(i % 3))));
      }
      for (String expected : this == REAL ? List.<String>of() : List.of("z", "y")) {
        check.accept(
            "imageAtomicCompSwap(%s, %s, %s)"
                .formatted(texel, value.formatted(expected), value.formatted("w")));
      }
      check.accept("imageLoad(%s).x".formatted(texel));
      String relaxed = "gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed";
      test.statement(
          "imageAtomicStore(%s, %s, %s);".formatted(texel, value.formatted("z"), relaxed));
      check.accept("imageAtomicLoad(%s, %s)".formatted(texel, relaxed));
    }
  }

  @Test
  void eachFormatAgreesInEachUse() {
    Set<String> formats = new TreeSet<>(REORDERED);
    formats.addAll(
        Targets.load(Devices.compiler().target(), Devices.compiler().waveSize())
            .hardware()
            .table("texel_formats")
            .keySet());
    List<String> faults = new ArrayList<>();
    Set<String> unchecked = new TreeSet<>(formats);
    for (String format : formats) {
      for (Comparison test : List.of(texture(format), storage(format), buffer(format))) {
        try {
          test.run();
          unchecked.remove(format);
        } catch (UnsupportedFeatureException notInThisUse) {
          // Lavapipe or the processor lacks it, and another use must then check the format.
        } catch (AssertionError difference) {
          faults.add(format + ": " + difference.getMessage() + "\n");
        }
      }
    }
    assertThat(faults).isEmpty();
    // Lavapipe has these in no use. TexelCodecTest has their kinds of number.
    unchecked.removeIf(format -> format.matches(".*SCALED.*|R8(G8)?_SRGB|A2B10G10R10_SINT_PACK32"));
    assertThat(unchecked).isEmpty();
  }

  private static String prefix(String format) {
    return format.contains("UINT") ? "u" : format.contains("SINT") ? "i" : "";
  }

  /** Lavapipe takes sRGB through an approximation. */
  private static Comparison reading(String format) {
    return new Comparison(format.contains("INT") ? 0 : format.contains("SRGB") ? 2e-3 : 1e-6);
  }

  private static Comparison texture(String format) {
    Comparison test = reading(format);
    AddressMode border = AddressMode.CLAMP_TO_BORDER;
    BorderColor black =
        format.contains("INT") ? BorderColor.INT_OPAQUE_BLACK : BorderColor.FLOAT_OPAQUE_BLACK;
    Sampler sampler =
        new Sampler(
            Filter.NEAREST,
            Filter.NEAREST,
            Filter.NEAREST,
            border,
            border,
            border,
            black,
            0,
            0,
            0,
            true,
            null);
    test.bind(
        "",
        prefix(format) + "sampler2D texels",
        DescriptorType.COMBINED_IMAGE_SAMPLER,
        random ->
            new Resource.Combined(
                Comparison.image(random, ImageInfo.of(format, 11, 7), 0), sampler));
    test.compare("texelFetch(texels, ivec2(id % 11, id / 11 % 7), 0)");
    test.compare("textureLod(texels, vec2(-1), 0)");
    return test;
  }

  /**
   * What is read from one image is written to another, which must then have the same bytes on both
   * sides.
   */
  private static Comparison storage(String format) {
    Comparison test = reading(format);
    for (String name : List.of("from", "to")) {
      test.bind(
          "",
          prefix(format) + "image2D " + name,
          DescriptorType.STORAGE_IMAGE,
          random -> Comparison.image(random, ImageInfo.of(format, 11, 7), 0));
    }
    test.statement("ivec2 at = ivec2(id % 11, id / 11); imageStore(to, at, imageLoad(from, at));");
    test.compare("imageLoad(to, at)");
    return test;
  }

  private static Comparison buffer(String format) {
    Comparison test = reading(format);
    test.bind(
        "",
        prefix(format) + "samplerBuffer texels",
        DescriptorType.UNIFORM_TEXEL_BUFFER,
        random ->
            new Resource.TexelBuffer(Comparison.texels(random, format, TEXELS), format, TEXELS));
    test.compare("texelFetch(texels, id)");
    return test;
  }
}
