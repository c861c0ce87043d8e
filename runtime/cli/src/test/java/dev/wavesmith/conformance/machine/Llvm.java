package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.conformance.Programs;
import dev.wavesmith.core.machine.Hardware;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs LLVM's tools, and other programs, on files in a scratch folder. */
record Llvm(Path folder, Hardware hardware) {
  /** The bytes of one section of what the assembler makes of a text. */
  byte[] assemble(String text, String section) throws IOException {
    Files.writeString(folder.resolve("in.s"), text);
    mc("-filetype=obj", "in.s", "-o", "out.o");
    run("llvm-objcopy-22", "--dump-section", section + "=out.bin", "out.o");
    return Files.readAllBytes(folder.resolve("out.bin"));
  }

  /** The instructions that the assembler prints for its input, without its directives. */
  List<String> mc(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("llvm-mc-22", "-triple=amdgcn-amd-amdhsa"));
    command.add("-mcpu=" + hardware.processor());
    command.add("-mattr=+wavefrontsize" + hardware.waveSize());
    if (hardware.processor().startsWith("gfx12")) {
      // LLVM 22 names the halves of registers by default only on gfx11.
      command.add("-mattr=+real-true16");
    }
    command.addAll(List.of(arguments));
    return run(command.toArray(String[]::new))
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("."))
        .toList();
  }

  /** The output of a program, which must succeed without a warning. */
  String run(String... command) throws IOException {
    Programs.Result result = Programs.run(folder, List.of(command));
    assertWithMessage("the messages of %s", command[0]).that(result.errors()).isEmpty();
    assertWithMessage("the exit status of %s", command[0]).that(result.status()).isEqualTo(0);
    return result.out();
  }

  /** An instruction's mnemonic, without the suffix that names its encoding. */
  static String mnemonic(String instruction) {
    return instruction.strip().split("\\s", 2)[0].replaceFirst("_(e32|e64|dpp|sdwa)$", "");
  }
}
