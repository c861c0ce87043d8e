package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.BenchSet;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the code objects of real shaders against LLVM's and AMD's readers. */
@Tag("conformance")
class CodeObjectsTest {
  private static final String OBJECT = "kernel.co";
  private static final List<String> NEWER_THAN_COMGR = List.of("gfx950", "gfx1153");
  private static final Pattern DUMPED = Pattern.compile("(?m)^\t(\\S+).*// ([0-9A-F]{12}):");

  @TempDir Path folder;

  static Stream<Arguments> modules() {
    List<Path> modules = BenchSet.modules();
    return modules.stream()
        .flatMap(
            module ->
                Devices.targetsFor(modules.indexOf(module)).stream()
                    .filter(
                        target -> !BenchSet.hasImages(module) || Devices.hasImages(target.target()))
                    .map(target -> Arguments.of(Named.of(Devices.id(target), target), module)));
  }

  @ParameterizedTest
  @MethodSource("modules")
  void otherReadersSeeWhatWeMeant(ShaderCompiler target, Path module) throws IOException {
    byte[] elf = target.compile(Files.readAllBytes(module)).elf();
    Files.write(folder.resolve(OBJECT), elf);
    Kernel kernel = new CodeObjectFile(elf).kernels().get(0);
    Llvm llvm = new Llvm(folder, kernel.isa().hardware());

    assertThat(dumpedInstructions(llvm)).isEqualTo(instructions(kernel));
    byte[] assembled = llvm.assemble(Disassembler.disassemble(elf), ".text");
    assertThat(CodeObjectFile.dwords(ByteBuffer.wrap(assembled))).isEqualTo(kernel.code());
    assertThat(llvm.run("llvm-readelf-22", "--all", "--hash-symbols", OBJECT))
        .contains(".reqd_workgroup_size:");
    if (!NEWER_THAN_COMGR.contains(target.target())) {
      assertThat(readByComgr(llvm)).containsExactlyElementsIn(facts(kernel)).inOrder();
    }
  }

  private static List<String> instructions(Kernel kernel) {
    List<String> instructions = new ArrayList<>();
    for (int at = 0; at < kernel.code().length; ) {
      InstructionText instruction = kernel.isa().text(kernel.code(), at);
      instructions.add((kernel.entry() + 4 * at) + " " + Llvm.mnemonic(instruction.text()));
      at = instruction.end();
    }
    return instructions;
  }

  private static List<String> dumpedInstructions(Llvm llvm) throws IOException {
    return DUMPED
        .matcher(llvm.run("llvm-objdump-22", "--disassemble", OBJECT))
        .results()
        .map(line -> Long.parseLong(line.group(2), 16) + " " + Llvm.mnemonic(line.group(1)))
        .toList();
  }

  private static List<String> readByComgr(Llvm llvm) throws IOException {
    Path tool = Environment.root().resolve("tools/comgr-read").toAbsolutePath();
    Path library = Environment.cached("comgr/lib/libamd_comgr.so").toAbsolutePath();
    return llvm.run(tool.toString(), library.toString(), OBJECT).lines().toList();
  }

  /** The sizes come from the kernel descriptor, so the metadata must agree with it too. */
  private static List<String> facts(Kernel kernel) {
    boolean isWave32 =
        kernel.isa().hardware().descriptor("kernel").has("is_wave32")
            && kernel.setting("is_wave32") == 1;
    List<String> facts = new ArrayList<>();
    facts.add("isa amdgcn-amd-amdhsa--" + kernel.isa().hardware().processor());
    facts.add(".name main");
    facts.add(".kernarg_segment_size " + kernel.setting("argument_bytes"));
    facts.add(".group_segment_fixed_size " + kernel.setting("shared_bytes"));
    facts.add(".private_segment_fixed_size " + kernel.setting("scratch_bytes"));
    facts.add(".max_flat_workgroup_size " + Grid.of(kernel.workgroupSize()).count());
    facts.add(".wavefront_size " + (isWave32 ? 32 : 64));
    kernel
        .arguments()
        .forEach(a -> facts.add("argument " + a.valueKind() + " " + a.offset() + " " + a.bytes()));
    facts.add("symbol main 2 " + 4 * kernel.code().length);
    facts.add("symbol main.kd 1 64");
    return facts;
  }
}
