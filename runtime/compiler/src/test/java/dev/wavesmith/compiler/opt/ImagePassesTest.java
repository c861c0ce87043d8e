package dev.wavesmith.compiler.opt;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.Slot;
import dev.wavesmith.Slot.Series;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.compiler.nir.text.NirPrinter;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagePassesTest {
  private static final String SHADER =
      """
      shader "main"
      workgroup_size 1 1 1
      resource 0 set 0 binding 0 image read_only
      resource 1 set 0 binding 1 image
      resource 2 set 0 binding 2 image
      resource 3 set 0 binding 3 image read_only
      resource 4 set 0 binding 4 sampler
      resource 5 set 0 binding 5 image
      %declared = resource<256>(variable: 0, 0, part: 0)
      %unwritten = resource<256>(variable: 1, 0, part: 0)
      %written = resource<256>(variable: 2, 0, part: 0)
      %sampled = resource<256>(variable: 3, 0, part: 0)
      %state = resource<128>(variable: 4, 0, part: 0)
      %coherent = resource<256>(variable: 5, 0, part: 0)
      %a = read_image<32>(%declared, 1, 2, 0, 0, shape: image_2d, texel: int32, channels: 1, access: plain_access)
      %b = read_image<32>(%declared, %a, 3, 0, 0, shape: image_2d, texel: int32, channels: 2, access: plain_access)
      %c = image_samples(%declared)
      %d = read_image<32>(%unwritten, %b, %c, 0, 0, shape: image_2d, texel: int32, channels: 1, access: plain_access)
      %e = read_image<32>(%coherent, %d, 0, 0, 0, shape: image_2d, texel: int32, channels: 1, access: coherent_access)
      %f = sample_texture<32>(%sampled, %state, %e, 0, 0, 0, 0, shape: image_2d, texel: int32, channels: 1)
      %g = read_image<32>(%written, %f, 0, 0, 0, shape: image_2d, texel: int32, channels: 1, access: plain_access)
      write_image<32>(%written, 0, 0, 0, 0, %g, shape: image_2d, texel: int32, access: plain_access)
      """;

  private static final String KERNEL =
      """
      kernel "blend"
      workgroup_size open
      argument "" sampler offset 0 bytes 8 alignment 8
      argument "" read_only_image offset 8 bytes 8 alignment 8
      argument "" write_only_image offset 16 bytes 8 alignment 8
      argument "" read_only_image offset 24 bytes 8 alignment 8
      resource 0 set 1 binding 5 sampler
      resource 1 set 1 binding 8 sampler
      resource 2 set 1 binding 5 sampler
      resource 3 set 0 binding 0 sampler array 1
      resource 4 set 0 binding 1 image array 1 read_only
      resource 5 set 0 binding 2 image array 1
      resource 6 set 0 binding 3 image array 1 read_only
      %one = resource<128>(variable: 0, 0, part: 0)
      %same = resource<128>(variable: 2, 0, part: 0)
      %source = resource<256>(variable: 6, 0, part: 0)
      %result = resource<256>(variable: 5, 0, part: 0)
      %a = sample_texture<32>(%source, %one, 0, 0, 0, 0, 0, shape: image_2d, texel: float32, channels: 1)
      %b = sample_texture<32>(%source, %same, %a, 0, 0, 0, 0, shape: image_2d, texel: float32, channels: 1)
      %c = read_image<32>(%source, %b, 0, 0, 0, shape: image_2d, texel: float32, channels: 1, access: plain_access)
      write_image<32>(%result, 0, 0, 0, 0, %c, shape: image_2d, texel: float32, access: plain_access)
      """;

  @ParameterizedTest
  @CsvSource({
    "BY_VARIABLE, texture image image texture sampler image, fetch fetch read read read",
    "BY_ACCESS, texture texture image texture sampler image, fetch fetch fetch read read"
  })
  void aShadersReadOnlyImagesBecomeTextures(
      ReadOnlyImages.Choice choice, String kinds, String loads) {
    NirBuilder builder = new NirBuilder();
    Nir from = new Nir(Ops.TABLE);
    Nir to = new Nir(Ops.TABLE);
    builder.start(from, Builder.Mode.VERBATIM);
    Shader shader =
        new ReadOnlyImages(builder).convert(from, to, NirParser.parse(SHADER, builder), choice);
    String text = NirPrinter.print(shader, to);

    assertThat(found(text, "binding \\d (\\w+)")).isEqualTo(kinds);
    assertThat(found(text, "= (read|fetch)_")).isEqualTo(loads);
    assertThat(found(text, "= (\\w+)_samples")).isEqualTo("texture");
    assertThat(text)
        .containsMatch(
            "fetch_texture<32>\\(%0, %\\d+, 3, 0, 0, shape: image_2d, texel: int32, channels: 2\\)");
  }

  @Test
  void aKernelsResourcesAreNumberedBySeries() {
    String text = ShaderCompiler.forTarget("gfx1100").nir(KERNEL);

    assertThat(found(text, "(set \\d binding \\d \\w+)"))
        .isEqualTo(
            "set 0 binding 1 texture set 0 binding 3 texture set 0 binding 2 image set 0 binding 0 sampler set 1 binding 5 sampler");
    assertThat(found(text, "variable: (\\d)")).isEqualTo("4 1 2");
    assertThat(found(text, "= (read|fetch)_")).isEqualTo("fetch");
  }

  @Test
  void theApiReportsEachSlotWithItsArgument() {
    assertThat(ShaderCompiler.forTarget("gfx1100").compileNir(KERNEL).slots())
        .containsExactly(
            new Slot("blend", Series.TEXTURE, 0, 1, null),
            new Slot("blend", Series.TEXTURE, 1, 3, null),
            new Slot("blend", Series.IMAGE, 0, 2, null),
            new Slot("blend", Series.SAMPLER, 0, 0, null),
            new Slot(
                "blend",
                Series.SAMPLER,
                1,
                -1,
                LiteralSampler.of(LiteralSampler.state(1, false, true))))
        .inOrder();
  }

  private static String found(String text, String regex) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.joining(" "));
  }
}
