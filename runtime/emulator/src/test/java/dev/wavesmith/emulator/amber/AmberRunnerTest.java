package dev.wavesmith.emulator.amber;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.amber.Outcome.Verdict;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Resource;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The runner alone, on a device that only records its jobs. A slash stands for a line break. */
class AmberRunnerTest {
  private static final Outcome PASS = new Outcome(Verdict.PASS, "");
  private static final String SHADER = "SHADER compute s SPIRV-HEX / 0x03 02 23 07 / END / ";

  @TempDir Path folder;
  private final List<ComputeJob> jobs = new ArrayList<>();
  private ComputeDevice device = jobs::add;

  private Outcome run(String statements) {
    return runText("#!amber\n" + statements.replace(" / ", "\n"));
  }

  private Outcome runText(String text) {
    return new AmberRunner(device, List.of(32, 64), source -> source.text().getBytes(UTF_8))
        .run(folder.resolve("script.amber"), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int32 DATA -5 7 END                   | IDX 0 EQ -5 7                    | IDX 0 EQ -5 8
      int32 DATA -5 7 END                   | IDX 4 NE 8                       | IDX 4 NE 7
      int32 DATA -5 7 END                   | IDX 0 LT 0 8                     | IDX 0 LT -5
      uint32 DATA -5 7 END                  | IDX 0 GT 0 6                     | IDX 0 GT 0 7
      float DATA -0.0 inf END               | IDX 0 LE 0 inf                   | IDX 0 LE 0 1e38
      float DATA 1 nan END                  | IDX 0 GE 1                       | IDX 4 GE nan
      float DATA 0.1 nan END                | IDX 0 EQ 0.1 nan                 | IDX 0 EQ 0.1 0
      float DATA 100 END                    | IDX 0 TOLERANCE 0.5 EQ 100.4     | IDX 0 EQ 100.0001
      float DATA 100 END                    | IDX 0 TOLERANCE 2% EQ 102        | IDX 0 TOLERANCE 1 % EQ 102
      float DATA inf END                    | IDX 0 EQ inf                     | IDX 0 TOLERANCE 50% EQ -inf
      vec2<float> DATA 1 2 END              | IDX 0 TOLERANCE 0, 1 EQ 1 2.5    | IDX 0 TOLERANCE 1 0 EQ 1 2.5
      float16 DATA 2051 -2051 END           | IDX 0 EQ 2050 -2050              | IDX 0 EQ 2052
      float16 DATA 2048 END                 | IDX 0 TOLERANCE 1.5 EQ 2049.5    | IDX 0 TOLERANCE 0.5 EQ 2048.9
      int8 WIDTH 2 HEIGHT 2                 | IDX 0 EQ 0 0 0 0                 | IDX 3 EQ 1
      int8 DATA 10 END                      | IDX 0 TOLERANCE 2 EQ 12          | IDX 0 TOLERANCE 2 EQ 13
      uint64 SIZE 1 FILL 0x7fffffffffffffff | IDX 0 LT 0x8000000000000000      | IDX 0 EQ 0x7ffffffffffffffe
      double SIZE 3 SERIES_FROM 1 INC_BY .5 | IDX 8 EQ 1.5 2                   | IDX 8 EQ 1 1.5
      uint8 SIZE 3 SERIES_FROM 254 INC_BY 1 | IDX 0 EQ 254 255 0               | IDX 2 EQ 1
      vec3<int32> DATA 1 2 3 4 5 6 END      | IDX 16 EQ 4 5 6                  | IDX 16 EQ 5
      float[] STD140 DATA 1 2 END           | IDX 16 EQ 2                      | IDX 16 EQ 1
      mat2x2<float> STD140 DATA 1 2 3 4 END | IDX 16 EQ 3 4                    | IDX 16 EQ 0
      R5G6B5_UNORM_PACK16 WIDTH 1 HEIGHT 1 FILL 0xf81f       | IDX 0 0 SIZE 1 1 EQ_RGB 255 0 255 | IDX 0 0 SIZE 1 1 EQ_RGB 255 4 255
      B10G11R11_UFLOAT_PACK32 WIDTH 1 HEIGHT 1 FILL 0x3c0    | IDX 0 0 SIZE 1 1 EQ_RGB 255 0 0   | IDX 0 0 SIZE 1 1 EQ_RGB 0 0 255
      R8G8B8A8_SRGB WIDTH 1 HEIGHT 1 FILL 188                | IDX 0 0 SIZE 1 1 EQ_RGBA 128 128 128 188 | IDX 0 0 SIZE 1 1 EQ_RGB 188 188 188
      R8G8_SNORM WIDTH 1 HEIGHT 1 DATA 127 0 END             | IDX 0 0 SIZE 1 1 EQ_RGB 255 0 0   | IDX 0 0 SIZE 1 1 EQ_RGB 127 0 0
      B8G8R8A8_UNORM WIDTH 2 HEIGHT 1 SERIES_FROM 0 INC_BY 9 | IDX 1 0 SIZE 1 1 EQ_RGBA 54 45 36 63 | IDX 0 0 SIZE 2 1 EQ_RGB 18 9 0
      """)
  void tellsRightValuesFromWrongOnes(String buffer, String holds, String fails) {
    String declaration = "BUFFER b DATA_TYPE " + buffer + " / EXPECT b ";

    assertThat(run(declaration + holds)).isEqualTo(PASS);
    assertThat(run(declaration + fails).verdict()).isEqualTo(Verdict.FAIL);
    assertThat(run(declaration + fails).detail()).matches("line 3: b at .* expected .*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      EQ_BUFFER b                                | FAIL
      EQ_BUFFER a                                | PASS
      RMSE_BUFFER b TOLERANCE 32                 | PASS
      RMSE_BUFFER b TOLERANCE 31.9               | FAIL
      EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 0.25   | PASS
      EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 0.24   | FAIL
      """)
  void comparesBuffers(String comparison, Verdict verdict) {
    String buffers =
        "BUFFER a DATA_TYPE vec4<uint8> DATA 1 2 3 4 END / BUFFER b DATA_TYPE vec4<uint8> DATA 1 2 67 4 END";

    assertThat(run(buffers + " / EXPECT a " + comparison).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      DRAW p                                                   | line 2: there is no command 'DRAW' here
      RUN p 1 1 1                                              | line 2: there is no pipeline named 'p'
      BUFFER b DATA_TYPE int DATA 1 END                        | line 2: there is no type named 'int'
      BUFFER b DATA_TYPE int8 DATA / 1 / 256 / END             | line 4: 256 does not fit in 8 bits
      BUFFER b DATA_TYPE int8 DATA 1.5 END                     | line 2: '1.5' is not an integer
      BUFFER b DATA_TYPE int8 DATA 1                           | line 2: DATA has no END
      BUFFER b DATA_TYPE vec2<int8> DATA 1 2 3 END             | line 2: 'b' needs 4 values, and has 3
      BUFFER b DATA_TYPE int8 SIZE 1 FILL 0 0                  | line 2: unexpected '0'
      BUFFER b DATA_TYPE int8 SIZE 1 FILE TEXT none            | line 2: cannot read the file 'none'
      BUFFER b DATA_TYPE int8 DATA 1 END / EXPECT b IDX 0 EQ   | line 3: expected a value before the end of the line
      BUFFER b DATA_TYPE int8 DATA 1 END / EXPECT b IDX 0 EQ 1 1 | line 3: the expected values go past the end of 'b'
      BUFFER b DATA_TYPE int16 DATA 1 END / EXPECT b IDX 1 EQ 0  | line 3: no value of 'b' starts at byte 1
      SAMPLER s / SAMPLER s                                    | line 3: there is already a sampler named 's'
      SAMPLER s MAG_FILTER cubic                               | line 2: expected one of nearest, linear, not 'cubic'
      SHADER compute s GLSL / void main() {}                   | line 2: SHADER has no END
      PIPELINE compute p / END                                 | line 3: the pipeline has no shader attached
      STRUCT s / float a / float b OFFSET 2 / END              | line 5: OFFSET 2 lies inside the member before it
      IMAGE i FORMAT R8_UINT DIM_1D WIDTH 4 HEIGHT 2           | line 2: an image of this dimension has no HEIGHT
      BUFFER b FORMAT R8G8B8A8_UNORM FILE PNG none             | line 2: cannot read the file 'none'
      VIRTUAL_FILE a/b / END / VIRTUAL_FILE ./a/c/../b / END   | line 4: there is already a virtual file named 'a/b'
      IMAGE i FORMAT R8_UINT DIM_2D WIDTH 4                    | line 2: expected HEIGHT before the end of the line
      """)
  void namesTheLineOfAMistake(String script, String message) {
    assertThat(run(script)).isEqualTo(new Outcome(Verdict.FAIL, message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DEVICE_FEATURE sparseBinding                     | sparseBinding
      DEVICE_EXTENSION VK_KHR_ray_query                | VK_KHR_ray_query
      SHADER vertex v PASSTHROUGH                      | vertex
      PIPELINE graphics p / END                        | graphics
      PIPELINE raytracing p / END                      | raytracing
      DEVICE_FEATURE SubgroupSupportedStages.fragment  | SubgroupSupportedStages.fragment
      DEVICE_PROPERTY Limits.maxViewports              | Limits.maxViewports
      PIPELINE compute p / ATTACH s / SHADER_OPTIMIZATION s / -O / END | SHADER_OPTIMIZATION
      PIPELINE compute p / ATTACH s / SUBGROUP s / REQUIRED_SIZE 16 | subgroup size 16
      BUFFER b FORMAT D24_UNORM_S8_UINT                | D24_UNORM_S8_UINT
      BUFFER b DATA_TYPE float SIZE 2000000000 FILL 0  | more than
      """)
  void namesWhatItCannotHonour(String script, String name) {
    Outcome outcome = run(SHADER + script);

    assertThat(outcome.verdict()).isEqualTo(Verdict.UNSUPPORTED);
    assertThat(outcome.detail()).contains(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BUFFER a DATA_TYPE uint8 SIZE 1 FILL 0\nBUFFER b DATA_TYPE uint32 SIZE 67108864 FILL 0",
        "IMAGE a FORMAT R32_UINT DIM_2D WIDTH 8192 HEIGHT 4096",
        "REPEAT 2000000000\nEND"
      })
  void aScriptPastALimitIsRefused(String commands) {
    Outcome outcome =
        new AmberRunner(job -> {}, List.of(32), source -> new byte[0])
            .run(Path.of("large.amber"), "#!amber\n" + commands);

    assertThat(outcome.verdict()).isEqualTo(Outcome.Verdict.UNSUPPORTED);
    assertThat(outcome.detail()).contains("more than");
  }

  @Test
  void reportsWhatTheDeviceThrows() {
    String script = SHADER + "PIPELINE compute p / ATTACH s / END / RUN p 1 1 1";

    device =
        job -> {
          throw new DeviceFault("stray access");
        };
    assertThat(run(script)).isEqualTo(new Outcome(Verdict.FAIL, "line 8: stray access"));
    device =
        job -> {
          throw new UnsupportedFeatureException("ray queries");
        };
    assertThat(run(script)).isEqualTo(new Outcome(Verdict.UNSUPPORTED, "ray queries"));
  }

  @Test
  void describesImagesAndSamplersToTheDevice() {
    Outcome outcome =
        run(
            SHADER
                + """
        IMAGE i DEPTH 2 DATA_TYPE vec2<float16> DIM_3D WIDTH 4 HEIGHT 3 MIP_LEVELS 3 FILL 1
        SAMPLER t ADDRESS_MODE_V mirror_clamp_to_edge MIN_FILTER linear UNNORMALIZED_COORDS COMPARE on COMPARE_OP less
        PIPELINE compute p
          ATTACH s
          BIND BUFFER i AS combined_image_sampler SAMPLER t DESCRIPTOR_SET 2 BINDING 5 BASE_MIP_LEVEL 1
          SUBGROUP s
            REQUIRED_SIZE MAX
          END
        END
        RUN p 2 3 4
        """);

    assertThat(outcome).isEqualTo(PASS);
    ComputeJob job = jobs.get(0);
    assertThat(job.shader().spirv()).isEqualTo(new byte[] {3, 2, 0x23, 7});
    assertThat(job.shader().subgroupSize()).isEqualTo(64);
    assertThat(List.of(job.groupsX(), job.groupsY(), job.groupsZ()))
        .containsExactly(2, 3, 4)
        .inOrder();
    Resource.Combined combined = (Resource.Combined) job.bindings().get(0).elements().get(0);
    assertThat(combined.image())
        .isEqualTo(
            new Image(
                new ImageInfo("R16G16_SFLOAT", ImageInfo.Dimension.DIM_3D, false, 4, 3, 2, 1, 3, 1),
                Collections.nCopies(3, job.memories().get(0)),
                1));
    assertThat(combined.sampler().minFilter()).isEqualTo(Sampler.Filter.LINEAR);
    assertThat(combined.sampler().addressV()).isEqualTo(Sampler.AddressMode.MIRRORED_CLAMP_TO_EDGE);
    assertThat(combined.sampler().compare()).isEqualTo(Sampler.Compare.LESS);
    assertThat(combined.sampler().maxLod()).isZero();
  }

  @Test
  void placesStructMembersAtTheirOffsets() {
    assertThat(
            run(
                """
        STRUCT s STRIDE 40
          int8 a OFFSET 3
          int16[2] b ARRAY_STRIDE 8
          double c
        END
        BUFFER b DATA_TYPE s SIZE 2 SERIES_FROM 1 INC_BY 1
        EXPECT b IDX 12 EQ 3
        EXPECT b IDX 24 EQ 4
        EXPECT b IDX 43 EQ 5 6 7 8
        """))
        .isEqualTo(PASS);
  }

  @Test
  void readsDataFromFilesBesideTheScript() throws IOException {
    Files.writeString(folder.resolve("values.txt"), "\uFEFF258 # first\r\n3");
    Files.write(folder.resolve("values.bin"), new byte[] {2, 1, 3, 0});

    assertThat(
            run(
                """
        BUFFER a DATA_TYPE int16 SIZE 1 FILE TEXT values.txt
        BUFFER b DATA_TYPE int16 SIZE 9 FILE BINARY values.bin
        EXPECT a EQ_BUFFER b
        EXPECT a IDX 0 EQ 258 3
        """))
        .isEqualTo(PASS);
  }

  @Test
  void readsPicturesAsTheyAreStored() throws IOException {
    BufferedImage colours = new BufferedImage(1, 2, BufferedImage.TYPE_INT_ARGB);
    colours.setRGB(0, 1, 0x04010203);
    ImageIO.write(colours, "png", folder.resolve("colours.png").toFile());
    BufferedImage grey = new BufferedImage(1, 1, BufferedImage.TYPE_USHORT_GRAY);
    grey.getRaster().setSample(0, 0, 0, 0x4080);
    ImageIO.write(grey, "png", folder.resolve("grey.png").toFile());
    Files.writeString(folder.resolve("text.png"), "no picture");

    assertThat(
            run(
                """
        BUFFER a FORMAT R8G8B8A8_UNORM MIP_LEVELS 2 FILE PNG colours.png
        BUFFER b FORMAT R8G8B8A8_UINT FILE grey.png
        EXPECT a IDX 0 1 SIZE 1 1 EQ_RGBA 1 2 3 4
        EXPECT b IDX 0 EQ 64 64 64 255
        """))
        .isEqualTo(PASS);
    assertThat(run("BUFFER c FORMAT R8G8B8A8_UINT FILE PNG text.png"))
        .isEqualTo(new Outcome(Verdict.FAIL, "line 2: the file is not a PNG picture"));
  }

  @ParameterizedTest
  @CsvSource({
    "DEVICE_FEATURE imageCubeArray",
    "DEVICE_FEATURE Features.shaderInt64",
    "DEVICE_FEATURE Vulkan12Features.shaderSampledImageArrayNonUniformIndexing",
    "DEVICE_FEATURE SubgroupSupportedOperations.quad",
    "DEVICE_PROPERTY FloatControlsProperties.shaderRoundingModeRTZFloat16",
    "DEVICE_EXTENSION VK_EXT_shader_image_atomic_int64"
  })
  void meetsRequirements(String requirement) {
    assertThat(run(requirement)).isEqualTo(PASS);
  }

  @Test
  void aDerivedPipelineKeepsTheSettingsOfTheShaderThatItReplaces() {
    Outcome outcome =
        run(
            SHADER
                + """
        SHADER compute t SPIRV-HEX
        9
        END
        PIPELINE compute p
          ATTACH s ENTRY_POINT first SPECIALIZE 1 AS uint32 5 SPECIALIZE 2 AS uint32 6
        END
        DERIVE_PIPELINE q FROM p
          ATTACH t SPECIALIZE 2 AS uint32 7
        END
        RUN q 1 1 1
        RUN p 1 1 1
        """);

    assertThat(outcome).isEqualTo(PASS);
    assertThat(jobs.get(0).shader().spirv()).isEqualTo(new byte[] {9});
    assertThat(jobs.get(0).shader().entryPoint()).isEqualTo("first");
    assertThat(jobs.get(0).shader().specialization()).containsExactly(1, 5L, 2, 7L);
    assertThat(jobs.get(1).shader().specialization()).containsExactly(1, 5L, 2, 6L);
  }

  @Test
  void readsWindowsLineEndsAndTabs() {
    assertThat(
            runText(
                "#!amber\r\nBUFFER\tb DATA_TYPE int8 \\\r\n\tDATA 4 END\r\nEXPECT b IDX 0 EQ 5"))
        .isEqualTo(new Outcome(Verdict.FAIL, "line 4: b at byte 0 is 4, expected 5"));
  }

  @Test
  void refusesTextThatIsNoScript() {
    assertThat(runText(""))
        .isEqualTo(new Outcome(Verdict.FAIL, "line 1: a script starts with #!amber"));
  }
}
