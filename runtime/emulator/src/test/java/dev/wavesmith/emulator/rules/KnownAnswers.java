package dev.wavesmith.emulator.rules;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Builds a file of {@code tests/meanings} with clang, for the host and for GPUs. */
final class KnownAnswers {
  static final String IMAGES = "images";
  static final List<String> SOURCES =
      List.of("integers", "floats", "lanes", "branches", "memory", IMAGES);
  private static final Map<String, String> OPTIONS =
      Map.of("lanes", " -ffinite-math-only", "branches", " -mllvm -amdgpu-s-branch-bits=7");
  private static final Grid ITEMS = new Grid(64, 1, 1);

  /** A kernel's arguments, and the memory that it must leave, in hexadecimal. */
  record Case(String text, double error, String operands, String start, String end) {
    /** {@code more} follows the operands. */
    void check(Kernel kernel, byte[] more) {
      HexFormat hex = HexFormat.of();
      byte[] memory = hex.parseHex(start);
      KernelArgument rows =
          KernelArgument.buffer(
              ByteBuffer.allocate(operands.length() / 2 + more.length)
                  .put(hex.parseHex(operands))
                  .put(more)
                  .array());
      Launch.of(ITEMS, ITEMS).run(kernel, List.of(rows, KernelArgument.buffer(memory)));
      LongBuffer found = words(memory);
      LongBuffer expected = words(hex.parseHex(end));
      for (int i = 0; i < expected.limit(); i++) {
        if (!agrees(found.get(i), expected.get(i))) {
          throw new AssertionError(
              "byte %d has %#x, not %#x".formatted(i * Long.BYTES, found.get(i), expected.get(i)));
        }
      }
    }

    private boolean agrees(long found, long expected) {
      double exact = Double.longBitsToDouble(expected);
      double distance = Math.abs(Double.longBitsToDouble(found) - exact);
      return found == expected || distance < error * Math.max(1, Math.abs(exact));
    }

    private static LongBuffer words(byte[] bytes) {
      return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }
  }

  private final Path sources;
  private final String name;
  private final Path folder;
  private final Map<Integer, Map<String, Case>> byWaveSize = new HashMap<>();

  KnownAnswers(Path sources, String name, Path folder) {
    this.sources = sources;
    this.name = name;
    this.folder = folder;
  }

  /** By the name of its kernel. */
  Map<String, Case> cases(int waveSize) throws IOException {
    if (!byWaveSize.containsKey(waveSize)) {
      Path program = clang(waveSize, List.of("-O0", sources.resolve("host.c").toString(), "-lm"));
      List<String> lines = Files.readAllLines(run(List.of(program.toString())));
      Map<String, Case> cases = new HashMap<>();
      for (String line : lines.subList(2, lines.size())) {
        String[] fields = line.split("\t", -1);
        double error = Double.parseDouble(fields[1]);
        cases.put(fields[0], new Case(fields[2], error, lines.get(0), lines.get(1), fields[3]));
      }
      byWaveSize.put(waveSize, cases);
    }
    return byWaveSize.get(waveSize);
  }

  /** Like our own code, it reaches scratch memory without a buffer descriptor. */
  byte[] codeObject(Target target) throws IOException {
    String options =
        "-O2 -target amdgcn-amd-amdhsa -nogpulib -mcpu=%s %s"
                .formatted(target.processor(), target.waveSize() == 64 ? "-mwavefrontsize64" : "")
            + " -Xclang -target-feature -Xclang +enable-flat-scratch"
            + OPTIONS.getOrDefault(name, "");
    return Files.readAllBytes(clang(target.waveSize(), List.of(options.split(" +", -1))));
  }

  private Path clang(int waveSize, List<String> options) throws IOException {
    Path output = folder.resolve("output");
    List<String> command =
        new ArrayList<>(List.of("clang-22", "-w", "-ffp-contract=off", "-fno-strict-aliasing"));
    command.addAll(List.of("-DWAVE=" + waveSize, "-o", output.toString()));
    command.add(sources.resolve(name + ".c").toString());
    command.addAll(options);
    run(command);
    return output;
  }

  /** The file with what a program prints. */
  private Path run(List<String> command) throws IOException {
    Path printed = folder.resolve("printed");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile())
            .start();
    int status = process.onExit().join().exitValue();
    assertWithMessage("%s: %s", command, status == 0 ? "" : Files.readString(printed))
        .that(status)
        .isEqualTo(0);
    return printed;
  }
}
