package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompileCommandTest {
  private static final String GLSL =
      """
      #version 450
      #extension GL_KHR_shader_subgroup_arithmetic : require
      layout(local_size_x = 32) in;
      layout(constant_id = 3) const uint FACTOR = 5;
      layout(binding = 0) buffer Data { uint data[]; };
      void main() { data[gl_GlobalInvocationID.x] = subgroupAdd(data[gl_GlobalInvocationID.x]) ^ FACTOR; }
      """;
  private static final byte[] SPIRV =
      new ShadercTranslator()
          .toSpirv(new Source(Language.GLSL, "sum", GLSL, "main", "spv1.6", Map.of()));

  @TempDir Path folder;

  private static byte[] expectedObject() {
    return ShaderCompiler.forTarget("gfx1100").compile(SPIRV).elf();
  }

  private static Invocation compile(Object... arguments) {
    return Invocation.of(
        Stream.concat(Stream.of("compile", "--target", "gfx1100"), Stream.of(arguments)).toArray());
  }

  private Path module(String name) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), SPIRV);
  }

  private byte[] objectOf(Path input, Object... options) throws IOException {
    Path output = folder.resolve("result.hsaco");
    compile(Stream.concat(Stream.of(input, "-o", output), Stream.of(options)).toArray())
        .succeeded();
    return Files.readAllBytes(output);
  }

  private static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sum.spv", "sum", "sum.comp", "with space.bin"})
  void knowsAModuleByItsMagicNumber(String name) throws IOException {
    assertThat(objectOf(module(name))).isEqualTo(expectedObject());
  }

  @Test
  void compilesGlslAsEditorsSaveIt() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("sum.comp"), "\uFEFF" + GLSL.strip().replace("\n", "\r\n"));

    assertThat(objectOf(source)).isEqualTo(expectedObject());
  }

  @Test
  void namesANoBreakSpaceInGlsl() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("pasted.comp"), GLSL.replace("void main", "void\u00a0main"));

    assertThat(Invocation.of("compile", source, "--target", "gfx1100", "--emit", "asm").failed(1))
        .contains("no-break space");
  }

  @Test
  void aCarriageReturnEndsAComment() throws IOException {
    String script = Files.readString(Environment.root().resolve("tests/amber/assembly.amber"));
    String module =
        "; A comment\n" + script.substring(script.indexOf("OpCapability"), script.indexOf("\nEND"));
    Path usual = Files.writeString(folder.resolve("usual.spvasm"), module);
    Path old = Files.writeString(folder.resolve("old.spvasm"), module.replace('\n', '\r'));

    assertThat(objectOf(old, "--entry", "second")).isEqualTo(objectOf(usual, "--entry", "second"));
  }

  @Test
  void compilesAssemblyAndChoosesItsEntryPoint() throws IOException {
    String script = Files.readString(Environment.root().resolve("tests/amber/assembly.amber"));
    Path source =
        Files.writeString(
            folder.resolve("two.spvasm"),
            script.substring(script.indexOf("OpCapability"), script.indexOf("\nEND")));

    assertThat(new String(objectOf(source, "--entry", "second"), StandardCharsets.ISO_8859_1))
        .contains("second.kd");
    assertThat(compile(source, "--entry", "third", "--emit", "nir").failed(1)).contains("third");
  }

  @Test
  void compilesTheNirThatItWrote() throws IOException {
    compile(module("sum.spv"), "--emit", "nir", "--out-dir", folder).succeeded();

    assertThat(objectOf(folder.resolve("sum.nir"))).isEqualTo(expectedObject());
  }

  @Test
  void specializes() throws IOException {
    assertThat(compile(module("sum.spv"), "--spec", "3=0x12345", "--emit", "asm").succeeded())
        .contains("0x12345");
  }

  @Test
  void assemblyIsTheDisassemblyOfTheObject() throws IOException {
    Path object = Files.write(folder.resolve("sum.hsaco"), expectedObject());

    String assembly = compile(module("sum.spv"), "--emit", "asm").succeeded();

    assertThat(assembly).contains("s_endpgm");
    assertThat(Invocation.of("disasm", object).succeeded()).isEqualTo(assembly);
  }

  @Test
  void disassemblesRawBytesForANamedTarget() throws IOException {
    Path code =
        Files.write(folder.resolve("code.bin"), new byte[] {0, 0, (byte) 0xb0, (byte) 0xbf});

    assertThat(Invocation.of("disasm", code, "--target", "gfx1100").succeeded())
        .contains("s_endpgm");
    assertThat(Invocation.of("disasm", code).failed(1)).startsWith(code + ": ");
  }

  @Test
  void aBatchNamesItsBadFilesAndGoesOn() throws IOException {
    Path cut = Files.write(folder.resolve("cut.spv"), Arrays.copyOf(SPIRV, 100));
    Path glsl =
        Files.writeString(folder.resolve("typo.comp"), GLSL.replace("^ FACTOR", "^ FACTER"));
    Path wide = Files.writeString(folder.resolve("wide.comp"), GLSL, StandardCharsets.UTF_16);
    Path missing = folder.resolve("missing.spv");
    Path out = folder.resolve("new/out");

    String errors =
        compile(
                cut,
                module("a.comp.spv"),
                glsl,
                wide,
                missing,
                module("b.spv"),
                "--out-dir",
                out,
                "--jobs",
                3)
            .failed(1);

    assertThat(namesIn(out)).containsExactly("a.comp.hsaco", "b.hsaco");
    assertThat(errors).startsWith(cut + ": ");
    assertThat(errors).contains(glsl + ":6: error: 'FACTER'");
    assertThat(errors).contains(wide + ": not UTF-8");
    assertThat(errors).contains(missing + ": no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"extend-both", "extend-on-float"})
  void refusesInvalidModules(String name) throws IOException {
    Path source = Environment.root().resolve("tests/cases/refused/" + name + ".spvasm");

    assertThat(compile(source, "--out-dir", folder).failed(1)).startsWith(source + ": ");
    assertThat(namesIn(folder)).isEmpty();
  }

  @Test
  void neverOverwritesAnInput() throws IOException {
    Path input = module("sum.spv");
    Path link = Files.createSymbolicLink(folder.resolve("link.hsaco"), input);

    assertThat(compile(input, "-o", link).failed(2)).contains("would overwrite the input");
    assertThat(Files.readAllBytes(input)).isEqualTo(SPIRV);
  }

  @Test
  void neverGivesTwoInputsOneOutput() throws IOException {
    Path out = folder.resolve("out");

    assertThat(compile(module("a/sum.spv"), module("b/sum.spv"), "--out-dir", out).failed(2))
        .contains("would overwrite the output of");
    assertThat(Files.exists(out)).isFalse();
  }

  @Test
  void namesAnOutputThatCannotBeWritten() throws IOException {
    Path input = module("sum.spv");

    assertThat(compile(input, "-o", input.resolve("below.hsaco")).failed(1))
        .contains("cannot write " + input.resolve("below.hsaco"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      compile a.spv                                     | --target
      compile a.spv --target gfx1                       | gfx1100
      compile a.spv --target gfx1100 --wave 16          | 16
      compile a.spv --target gfx1100 --emit ptx         | --emit ptx
      compile a.spv --target gfx1100 --backend aco      | --backend aco
      compile a.spv --target gfx1100 --jobs 0           | --jobs
      compile a.spv --target gfx1100 --spec x=1         | --spec
      compile a.spv b.spv --target gfx1100 -o c         | --out-dir
      compile a.spv --target gfx1100 -o c --out-dir d   | not both
      test a.amber --target gfx1100 --backend aco       | --backend aco
      disasm a.bin --target gfx1                        | gfx1100
      assemble a.s                                      | assemble
      """)
  void refusesBadUsageByName(String command, String named) {
    assertThat(Invocation.of((Object[]) command.split(" ", -1)).failed(2)).contains(named);
  }

  @Test
  void listsTheTargets() {
    assertThat(Invocation.of("targets").succeeded().lines().toList()).contains("gfx1100");
  }

  @Test
  void anInternalErrorHasItsOwnStatus() {
    assertThat(Failure.of(new IllegalStateException("broken")).status()).isEqualTo(3);
  }
}
