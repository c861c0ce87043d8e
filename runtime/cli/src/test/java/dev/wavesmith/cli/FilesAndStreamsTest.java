package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders, pipes, includes and macros. */
class FilesAndStreamsTest {
  private static final String TARGET = "--target=gfx1100";
  private static final String GLSL =
      "#version 450\nlayout(binding = 0) buffer Data { uint data; };\n%s\nvoid main() { data = VALUE; }\n";
  private static final String PLAIN = GLSL.formatted("#define VALUE 0x1234");

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private List<String> filesIn(String name) {
    Path inner = folder.resolve(name);
    return Environment.files(inner, "").stream()
        .filter(Files::isRegularFile)
        .map(file -> inner.relativize(file).toString())
        .toList();
  }

  @Test
  void aFolderKeepsItsShapeAndLeavesOtherFilesOut() throws IOException {
    for (String name : List.of("a.comp", "deep/a.comp", "notes.txt", ".git/b.comp", ".c.comp")) {
      write("in/" + name, PLAIN);
    }
    Invocation.of(
            "compile",
            folder.resolve("in"),
            TARGET,
            "--reflect",
            "--out-dir",
            folder.resolve("out"))
        .succeeded();
    assertThat(filesIn("out")).containsExactly("a.hsaco", "a.json", "deep/a.hsaco", "deep/a.json");
    write("in/a.glsl", PLAIN);
    assertThat(
            Invocation.of("compile", folder.resolve("in"), TARGET, "--out-dir", folder).failed(2))
        .contains("would overwrite the output of");
    assertThat(Invocation.of("compile", folder.resolve("out"), TARGET).failed(1))
        .contains("the folder has no file that ends in .spv");
  }

  @Test
  void onlyATerminalShowsProgressAndItIsErased() throws IOException {
    write("a.comp", PLAIN);
    write("b.comp", PLAIN);
    Object[] words = {"compile", folder, TARGET, "--emit=nir"};
    Invocation shown = Invocation.piping(new byte[0], true, words);
    assertThat(shown.err()).endsWith("1 of 2 files\r            \r");
    assertThat(Invocation.of(words).succeeded()).isEqualTo(shown.out());
  }

  private static byte[] piped(byte[] in, String line) {
    Invocation run = Invocation.piping(in, false, (Object[]) (line + " " + TARGET).split(" ", -1));
    run.succeeded();
    return run.bytes().array();
  }

  @Test
  void aDashIsStandardInputOrOutput() throws IOException {
    byte[] module = piped(PLAIN.getBytes(UTF_8), "compile - --emit spirv");
    byte[] object = piped(module, "compile -");
    assertThat(object).isEqualTo(ShaderCompiler.forTarget("gfx1100").compile(module).elf());
    assertThat(Invocation.of("compile", write("a.comp", PLAIN), TARGET, "-o", "-").bytes().array())
        .isEqualTo(object);
    assertThat(piped(piped(module, "compile - --emit nir"), "compile - --language nir"))
        .isEqualTo(object);
    byte[] code = piped(piped(object, "disasm -"), "asm - -o -");
    assertThat(new String(piped(code, "disasm -"), UTF_8)).contains("0x1234");
  }

  @Test
  void includesAreFoundBesideTheirFileAndThenInTheNamedFolders() throws IOException {
    Path source = write("a.comp", GLSL.formatted("#include \"first.h\""));
    write("lib/first.h", "\uFEFF#include \"second.h\"\r\n#define VALUE (HIGH + LOW + FLAG)");
    write("lib/second.h", "#define HIGH 0x5600");
    write("other/second.h", "#define HIGH 0x7700");
    assertThat(
            Invocation.of(
                    "compile",
                    source,
                    TARGET,
                    "--emit=asm",
                    "-I",
                    folder.resolve("other"),
                    "-I" + folder.resolve("lib"),
                    "-DLOW=0x20",
                    "-D",
                    "FLAG")
                .succeeded())
        .contains("0x5621");
    assertThat(Invocation.of("compile", source, TARGET, "--emit=asm").failed(1))
        .contains("a folder that -I names");
    write("first.h", "#include \"first.h\"");
    assertThat(Invocation.of("compile", source, TARGET, "--emit=asm").failed(1))
        .contains("nested more than 64 deep");
  }

  @Test
  void hlslTakesIncludesAndMacros() throws IOException {
    write("lib/data.hlsli", "RWStructuredBuffer<uint> data;");
    Path source =
        write(
            "a.hlsl",
            "#include <data.hlsli>\n[numthreads(1, 1, 1)] void go() { data[0] = TWICE(0x321); }");
    assertThat(
            Invocation.of(
                    "compile",
                    source,
                    TARGET,
                    "--emit=asm",
                    "--entry=go",
                    "-I",
                    folder.resolve("lib"),
                    "-DTWICE(x)=2 * x")
                .succeeded())
        .contains("0x642");
  }

  @Test
  void aRefusalOfGlslNamesTheSourceLine() throws IOException {
    Path source =
        write(
            "a.comp",
            "#version 450\nlayout(binding = 0) buffer Data { uint data; };\nvoid main() {\n  uint big[5000000];\n  big[data] = 1;\n}");
    assertThat(Invocation.of("compile", source, TARGET, "--emit=asm").failed(1))
        .startsWith(source + ":5: ");
  }

  @Test
  void runTakesAShadersBuffersAndKeepsItsInputs() throws IOException {
    Path object = folder.resolve("saxpy.hsaco");
    Invocation.of(
            "compile", Environment.root().resolve("examples/saxpy.comp"), TARGET, "-o", object)
        .succeeded();
    byte[] floats =
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putFloat(1).putFloat(2).array();
    Path x = Files.write(folder.resolve("x"), floats);
    Path y = Files.write(folder.resolve("y"), floats);
    Function<Path, Invocation> into =
        result ->
            Invocation.of(
                "run",
                object,
                "--kernel=main",
                "--global=64",
                "--local=64",
                "--arg=u32:0x40000000,2,0,0",
                "--arg=in:" + x,
                "--arg=inout:" + y + ":" + result);
    assertThat(into.apply(x).failed(2)).contains("would overwrite the input");
    into.apply(y).succeeded();
    ByteBuffer result = ByteBuffer.wrap(Files.readAllBytes(y)).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(List.of(result.getFloat(), result.getFloat())).containsExactly(3f, 6f).inOrder();
  }
}
