package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import dev.wavesmith.conformance.machine.Samples.Sample;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every form of every instruction against llvm-mc, in both directions. */
@Tag("conformance")
class EncodingsAgainstLlvmTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.wavesmith.conformance.machine.Samples#targets")
  void llvmAssemblesOurTextToOurBytes(InstructionSet isa) throws IOException {
    List<Sample> samples = Samples.of(isa);
    List<String> texts = samples.stream().map(sample -> text(isa, sample)).toList();
    Files.write(folder.resolve("in.s"), texts);

    List<String> theirs = new Llvm(folder, isa.hardware()).mc("-show-encoding", "in.s");

    assertThat(theirs).hasSize(samples.size());
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      if (!theirs.get(i).endsWith("encoding: " + bytes(samples.get(i)))) {
        differences.add(texts.get(i) + " " + bytes(samples.get(i)) + " <> " + theirs.get(i) + "\n");
      }
    }
    assertThat(differences).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("dev.wavesmith.conformance.machine.Samples#targets")
  void llvmDisassemblesOurBytesToOurText(InstructionSet isa) throws IOException {
    List<Sample> samples = Samples.of(isa);
    Llvm llvm = new Llvm(folder, isa.hardware());
    Files.write(
        folder.resolve("in.txt"), samples.stream().map(EncodingsAgainstLlvmTest::bytes).toList());
    Files.write(folder.resolve("in.s"), samples.stream().map(sample -> text(isa, sample)).toList());

    List<String> theirs = llvm.mc("-disassemble", "in.txt");
    // Passing our text through the assembler gives it LLVM's spelling of numbers and defaults.
    List<String> ours = llvm.mc("in.s");

    assertThat(theirs).hasSize(samples.size());
    assertThat(
            IntStream.range(0, samples.size())
                .filter(i -> !plain(theirs.get(i)).equals(plain(ours.get(i))))
                .mapToObj(i -> ours.get(i) + " <> " + theirs.get(i) + "\n")
                .toList())
        .isEmpty();
  }

  /** LLVM has several spellings of a scalar load at offset 0, and of a register's low half. */
  private static String plain(String text) {
    return text.startsWith("s_")
        ? text.replace(" offset:0x0", "").replace(", 0x0", ", null")
        : text.replace(".l", "");
  }

  private static String text(InstructionSet isa, Sample sample) {
    InstructionText text = isa.text(sample.code(), 0);
    assertWithMessage("%s %s", sample.form().mnemonic(), bytes(sample))
        .that(text == null ? "no mnemonic" : text.problem())
        .isNull();
    return text.text();
  }

  private static String bytes(Sample sample) {
    return sample.words().stream()
        .flatMap(
            word -> IntStream.range(0, Integer.BYTES).mapToObj(i -> word >> (Byte.SIZE * i) & 0xff))
        .map("0x%02x"::formatted)
        .collect(joining(",", "[", "]"));
  }
}
