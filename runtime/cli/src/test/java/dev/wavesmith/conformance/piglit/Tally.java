package dev.wavesmith.conformance.piglit;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs sources on one target, and counts how their cases end. */
final class Tally {
  /** A case that gave a wrong value or faulted, or a source that did not build. */
  record Failure(String source, String name, String message) {}

  final List<Failure> failures = new ArrayList<>();
  int passed;

  /** The cases of the sources that could be built. */
  int built;

  /** Makes the code object of a source. */
  interface Builder {
    byte[] build(Source source) throws IOException, Clang.Refusal;
  }

  void run(Source source, Builder builder) throws IOException {
    CodeObjectFile object;
    try {
      object = new CodeObjectFile(builder.build(source));
    } catch (Clang.Refusal refusal) {
      failures.add(new Failure(source.name(), "", refusal.getMessage()));
      return;
    }
    for (Case one : source.cases()) {
      Optional<String> problem;
      try {
        problem = one.run(object);
      } catch (DeviceFault | CompileException fault) {
        problem = Optional.of(fault.getMessage());
      }
      built++;
      passed += problem.isEmpty() ? 1 : 0;
      problem.ifPresent(message -> failures.add(new Failure(source.name(), one.name(), message)));
    }
  }
}
