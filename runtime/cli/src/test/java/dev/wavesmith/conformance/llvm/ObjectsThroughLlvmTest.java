package dev.wavesmith.conformance.llvm;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.conformance.BenchSet;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A runtime can take LLVM's code object in place of the native one. */
@Tag("conformance")
class ObjectsThroughLlvmTest {
  @TempDir Path folder;

  /** The last has several kernels, with images and local memory. */
  static Stream<Path> modules() {
    return Stream.concat(
        BenchSet.modules().stream(),
        Stream.of(Environment.cached("corpus/darktable/bilateral.spv")));
  }

  @ParameterizedTest
  @MethodSource("modules")
  void isValidAndHasTheSameInterface(Path module) throws IOException {
    byte[] spirv = Files.readAllBytes(module);
    ShaderCompiler llvm = Devices.llvmFor(BenchSet.name(module).hashCode(), true);
    Files.writeString(folder.resolve("module.ll"), llvm.llvm(spirv));

    assertThat(
            Programs.run(
                folder, List.of("opt-22", "-passes=verify", "-disable-output", "module.ll")))
        .isEqualTo(new Programs.Result(0, "", ""));
    assertWithMessage(Devices.id(llvm))
        .that(interfaceOf(llvm.compile(spirv).elf()))
        .isEqualTo(interfaceOf(llvm.withBackend(Backend.NATIVE).compile(spirv).elf()));
  }

  private static List<List<Object>> interfaceOf(byte[] elf) {
    return new CodeObjectFile(elf)
        .kernels().stream()
            .map(
                kernel ->
                    List.<Object>of(
                        kernel.name(),
                        kernel.arguments(),
                        kernel.argumentSegmentBytes(),
                        kernel.setting("argument_bytes"),
                        kernel.workgroupSize(),
                        kernel.limits(),
                        kernel.isa().hardware().processor(),
                        kernel.isa().hardware().waveSize()))
            .toList();
  }

  @Test
  void theSampleCountComesFromTheDescriptor() throws IOException {
    Path shader =
        Files.writeString(
            folder.resolve("samples.comp"),
            """
            #version 450
            layout(binding = 0) buffer Count { int count; };
            layout(binding = 1) uniform sampler2DMS picture;
            void main() { count = textureSamples(picture); }
            """);
    Path object = folder.resolve("samples.hsaco");
    Invocation.of("compile", shader, "--target", "gfx1030", "--backend", "llvm", "-o", object)
        .succeeded();

    String code = Disassembler.disassemble(Files.readAllBytes(object));
    assertThat(code).contains("buffer_store_dword");
    assertThat(code).doesNotContain("image_");
  }
}
