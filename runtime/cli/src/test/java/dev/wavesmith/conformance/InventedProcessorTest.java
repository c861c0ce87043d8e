package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables alone make a compiler: no hand-written class is built again for this processor. */
@Tag("conformance")
class InventedProcessorTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String TARGET = "--target=invented";
  @TempDir static Path folder;

  @BeforeAll
  static void generateCompiler() throws IOException {
    Path root = Environment.root();
    Path definitions = Files.createDirectory(folder.resolve("definitions"));
    for (Path file : Environment.files(root.resolve("isa-defs"), ".isa")) {
      Path copy = definitions.resolve(root.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    Files.copy(root.resolve("tests/processors/invented.isa"), definitions.resolve("invented.isa"));

    String generator = root.resolve("generator/target/wavesmith-gen.jar").toString();
    for (String part : List.of("compiler", "tools")) {
      java(generator, "dev.wavesmith.generator.Generate", List.of(part, definitions, part));
    }
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-cp", CLASS_PATH, "-d", folder.resolve("classes").toString()));
    Environment.files(folder, ".java").stream()
        .filter(file -> !file.endsWith("module-info.java"))
        .forEach(file -> arguments.add(file.toString()));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertWithMessage(errors.toString(StandardCharsets.UTF_8)).that(status).isEqualTo(0);
  }

  private static String java(String classPath, String main, List<?> arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Programs.JAVA, "-XX:TieredStopAtLevel=1", "-cp", classPath, main));
    arguments.forEach(argument -> command.add(argument.toString()));
    Programs.Result result = Programs.run(folder, command);
    assertWithMessage(result.out() + result.errors()).that(result.status()).isEqualTo(0);
    return result.out();
  }

  private static String wavesmith(Object... arguments) throws IOException {
    return java(
        "classes" + File.pathSeparator + CLASS_PATH, "dev.wavesmith.cli.Main", List.of(arguments));
  }

  @Test
  void theCasesPassInBothWaveSizes() throws IOException {
    List<Path> scripts =
        Environment.files(Environment.root().resolve("tests"), ".amber").stream().toList();
    for (String wave : List.of("--wave=32", "--wave=64")) {
      String report =
          wavesmith(Stream.concat(Stream.of("test", TARGET, wave), scripts.stream()).toArray());
      assertThat(report.lines().toList())
          .isEqualTo(scripts.stream().map(script -> "PASS " + script).toList());
    }
  }

  @Test
  void theCodeFollowsTheTables() throws IOException {
    Files.writeString(
        folder.resolve("sum.comp"),
        """
        #version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() {
          uint i = gl_LocalInvocationID.x;
          data[i] = (data[i] << 3) + i + data.length();
        }
        """);
    String assembly = wavesmith("compile", "sum.comp", TARGET, "--emit=asm");
    assertThat(assembly).doesNotContain("v_lshl_add_u32");
    assertThat(assembly).containsMatch("s_nop \\d\\n +buffer_store_b32");
  }

  @Test
  void theBytesFollowTheTables() throws IOException {
    Files.writeString(folder.resolve("two.s"), "v_and_b32 v1, v2, v3\ns_add_u32 s1, s2, s3\n");
    wavesmith("asm", "two.s", TARGET, "-o", "two.bin");
    ByteBuffer code =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("two.bin")))
            .order(ByteOrder.LITTLE_ENDIAN);
    // The parent has 0x36020702 and 0x80010302.
    assertThat(List.of(code.getInt(), code.getInt())).containsExactly(0x38020702, 0x80010203);
  }
}
