package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainTest {
  static final String LOOP =
      """
      #version 450
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer B { uint v[]; };
      uint scaled(uint x) {
        return x * 77u;
      }
      void main() {
        uint i = gl_GlobalInvocationID.x;
        uint x = v[i];
        for (uint k = 0; k < x; k++) {
          v[i] ^= scaled(v[k]) >> 24;
        }
        for (uint k = 0; k < 2; k++) {
          x = bitfieldReverse(x + i);
        }
        v[i + 64] = x;
      }
      """;

  /** Counts bits and then reverses them, with a hole before each for a line. */
  private static final String TWO_LINES =
      """
      OpCapability Shader
      OpExtension "SPV_KHR_non_semantic_info"
      %%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %%main "main" %%shared
      OpExecutionMode %%main LocalSize 1 1 1
      %%file = OpString "%s"
      %%void = OpTypeVoid
      %%uint = OpTypeInt 32 0
      %%zero = OpConstant %%uint 0
      %%line = OpConstant %%uint 41
      %%source = OpExtInst %%void %%debug DebugSource %%file
      %%pointer = OpTypePointer Workgroup %%uint
      %%shared = OpVariable %%pointer Workgroup
      %%signature = OpTypeFunction %%void
      %%main = OpFunction %%void None %%signature
      %%entry = OpLabel
      %%x = OpLoad %%uint %%shared
      %s
      %%count = OpBitCount %%uint %%x
      %s
      %%reversed = OpBitReverse %%uint %%count
      OpStore %%shared %%reversed
      OpReturn
      OpFunctionEnd
      """;

  @TempDir Path folder;

  private String compile(String name, String text, String... options) throws IOException {
    Path input = Files.writeString(folder.resolve(name), text);
    return Invocation.of(
            Stream.concat(Stream.of("compile", input, "--target", "gfx1100"), Stream.of(options))
                .toArray())
        .succeeded();
  }

  /** The comments on the instructions whose text holds a word. */
  private List<String> comments(String assembly, String word) {
    return assembly
        .lines()
        .filter(line -> line.contains(";") && line.substring(0, line.indexOf(';')).contains(word))
        .map(line -> line.substring(line.indexOf(';') + 2).replace(folder + "/", ""))
        .distinct()
        .toList();
  }

  private static String withoutComments(String assembly) {
    return assembly.replaceAll(" *;.*", "");
  }

  @Test
  void linesSurviveInliningUnrollingAndTheBackEnd() throws IOException {
    String text = compile("loop.comp", LOOP, "--explain");
    assertThat(comments(text, "mul")).containsExactly("select vector_imul at loop.comp:5");
    assertThat(comments(text, "bfrev"))
        .containsExactly("select vector_bitfield_reverse at loop.comp:14");
    assertThat(comments(text, "v_lshrrev"))
        .containsExactly("pseudo extract_vector_top at loop.comp:11");
    assertThat(comments(text, "s_waitcnt vmcnt")).contains("counter vmcnt at loop.comp:5");
    assertThat(comments(text, "s_cbranch"))
        .containsExactly(
            "role branch_if_no_lanes at loop.comp:10", "role branch_if_any_lanes at loop.comp:10");
  }

  @Test
  void everyInstructionHasACommentAndTheCodeIsTheSame() throws IOException {
    String text = compile("loop.comp", LOOP, "--explain");
    assertThat(withoutComments(text)).isEqualTo(compile("loop.comp", LOOP, "--emit", "asm"));
    text.lines()
        .filter(line -> line.matches(" +\\w.*"))
        .forEach(
            line -> assertThat(line).containsMatch("; (select|pseudo|role|counter|hazard) \\w+"));
  }

  @Test
  void aLineHoldsUntilItIsEnded() throws IOException {
    for (String module :
        List.of(
            TWO_LINES.formatted("a.hlsl", "OpLine %file 41 0", "OpNoLine"),
            TWO_LINES.formatted(
                "a.hlsl",
                "%on = OpExtInst %void %debug DebugLine %source %line %line %zero %zero",
                "%off = OpExtInst %void %debug DebugNoLine"))) {
      String text = compile("a.spvasm", module, "--explain");
      assertThat(comments(text, "bcnt")).containsExactly("select vector_bit_count at a.hlsl:41");
      assertThat(comments(text, "bfrev")).containsExactly("select vector_bitfield_reverse");
    }
  }

  @Test
  void aFileNameStaysInItsComment() throws IOException {
    String module = TWO_LINES.formatted("a\n  s_endpgm\r\u001b[2J\u2028b", "OpLine %file 41 0", "");
    String text = compile("a.spvasm", module, "--explain");
    assertThat(comments(text, "bcnt"))
        .containsExactly("select vector_bit_count at a?  s_endpgm??[2J?b:41");
    assertThat(withoutComments(text)).isEqualTo(compile("a.spvasm", module, "--emit", "asm"));
  }

  @Test
  void aHazardIsNamedByItsRow() throws IOException {
    String text =
        compile(
            "root.comp",
            LOOP.replace("x * 77u", "floatBitsToUint(exp2(uintBitsToFloat(x)))"),
            "--explain");
    assertThat(text).contains("; hazard transcendental_use at ");
  }

  private static ShaderFile loop() {
    return new ShaderFile(
        Path.of("loop.comp"), LOOP.getBytes(UTF_8), null, "main", Preprocessing.NONE);
  }

  @Test
  void explainingLeavesNothingBehindForTheNextCompile() throws IOException {
    ShaderCompiler compiler = ShaderCompiler.forTarget("gfx1100");
    ShaderFile input = loop();
    Explanation withLines = input.explain(compiler);
    byte[] plain = input.spirv();
    assertThat(compiler.compile(plain).elf()).isEqualTo(withLines.object().elf());
    Explanation without = compiler.explain(plain);
    assertThat(without.instructions().stream().flatMap(origin -> origin.source().stream()))
        .isEmpty();
    assertThat(without.firedRules()).isEqualTo(withLines.firedRules());
  }

  @Test
  void aPlainCompileLoadsNothingThatRecords() throws IOException {
    byte[] spirv = loop().spirv();
    Path module = Files.write(folder.resolve("a.spv"), spirv);
    String plain = loadedClasses(module, "--emit=object");
    String explained = loadedClasses(module, "--explain");
    for (String name : List.of(".Catalog ", ".Trace ", ".Listing ", ".DebugLines ")) {
      assertThat(explained.contains(name)).isTrue();
      assertWithMessage(name).that(plain.contains(name)).isFalse();
    }
    assertWithMessage("a record's hashCode or equals, which slows a start by half a bare JVM's")
        .that(plain.contains("java.lang.runtime.ObjectMethods"))
        .isFalse();
  }

  private String loadedClasses(Path module, String option) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-verbose:class",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "compile",
                module.toString(),
                "--target=gfx1100",
                option)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).isEqualTo(0);
    return output;
  }

  @Test
  void onlyAssemblyCanBeExplained() {
    assertThat(
            Invocation.of(
                    "compile", "a.spv", "--target", "gfx1100", "--explain", "--emit", "object")
                .failed(2))
        .contains("does not go with --emit object");
  }
}
