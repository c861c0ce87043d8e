package dev.wavesmith.conformance.random;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.InterpretedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a random program on the emulator and on a reference, and explains any difference. */
final class DifferentialRun {
  private final long seed;
  private final RandomProgram program;
  private final ComputeDevice reference;
  private final List<ShaderCompiler> targets;

  DifferentialRun(long seed, ComputeDevice reference) {
    this(seed, reference, Devices.targetsFor(seed));
  }

  DifferentialRun(long seed, ComputeDevice reference, List<ShaderCompiler> targets) {
    this.targets = targets;
    this.seed = seed;
    this.program = new RandomProgram(seed);
    this.reference = reference;
  }

  /** Empty if all buffers agree. Otherwise the program is saved, and the text says where. */
  Optional<String> failure() {
    byte[] spirv = program.toSpirv(program.text());
    ComputeJob expected = run(reference, spirv);
    return differenceOnTargets(expected)
        .map(
            difference -> {
              String stage =
                  difference(Devices.interpreter(), expected)
                      .map(
                          other ->
                              "the interpreter is wrong too ("
                                  + other
                                  + "), so suspect the reader or the meanings")
                      .orElse(
                          "the interpreter is right, so suspect the passes, the back end or the emulator");
              return "seed %d: %s; %s; saved as %s"
                  .formatted(seed, difference, stage, save("seed-" + seed, program.text()));
            });
  }

  /** Saves the least part of the program on which the emulator still fails in the same way. */
  Path shrink(ComputeDevice judge) {
    Function<String, Optional<String>> symptom =
        text -> {
          byte[] spirv;
          try {
            spirv = program.toSpirv(text);
          } catch (CompileException invalid) {
            return Optional.empty();
          }
          return differenceOnTargets(run(judge, spirv))
              .map(
                  found ->
                      found.startsWith("wrong")
                          ? "wrong"
                          : found.replaceAll("0x\\p{XDigit}+|\\d+", ""));
        };
    Optional<String> original = symptom.apply(program.text());
    return save(
        "seed-" + seed + "-shrunk",
        Shrinker.shrink(
            program.text(), text -> original.isPresent() && symptom.apply(text).equals(original)));
  }

  private Optional<String> differenceOnTargets(ComputeJob expected) {
    return targets.stream()
        .filter(target -> !program.hasImages() || Devices.hasImages(target.target()))
        .flatMap(
            target ->
                difference(new EmulatedDevice(target), atWaveSizeOf(target, expected))
                    .map(found -> found + " on " + Devices.id(target))
                    .stream())
        .findFirst();
  }

  /** What subgroup operations give depends on the wave size. */
  private ComputeJob atWaveSizeOf(ShaderCompiler target, ComputeJob expected) {
    return Subgroups.of(seed) == Subgroups.WHOLE_WAVES
            && target.waveSize() != Devices.compiler().waveSize()
        ? run(new InterpretedDevice(target), expected.shader().spirv())
        : expected;
  }

  private ComputeJob run(ComputeDevice device, byte[] spirv) {
    ComputeJob job = program.job(spirv);
    device.run(job);
    return job;
  }

  private Optional<String> difference(ComputeDevice device, ComputeJob expected) {
    List<Memory> actual;
    try {
      actual = run(device, expected.shader().spirv()).memories();
    } catch (RuntimeException | AssertionError e) {
      return Optional.of(
          e
              + Stream.of(e.getStackTrace())
                  .limit(1)
                  .map(frame -> " at " + frame)
                  .collect(Collectors.joining()));
    }
    for (int i = 0; i < actual.size(); i++) {
      Memory wanted = expected.memories().get(i);
      int mismatch = Arrays.mismatch(actual.get(i).bytes(), wanted.bytes());
      if (mismatch >= 0) {
        int word = mismatch / Integer.BYTES;
        return Optional.of(
            "wrong value: word %d of %s is 0x%08x, expected 0x%08x"
                .formatted(
                    word,
                    Interface.memoryName(i),
                    actual.get(i).view().asIntBuffer().get(word),
                    wanted.view().asIntBuffer().get(word)));
      }
    }
    return Optional.empty();
  }

  private Path save(String name, String text) {
    try {
      Path folder = Files.createDirectories(Environment.root().resolve("target/random-programs"));
      Files.write(folder.resolve(name + ".spv"), program.toSpirv(text));
      return Files.writeString(folder.resolve(name + ".comp"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
