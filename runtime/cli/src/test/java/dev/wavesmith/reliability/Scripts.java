package dev.wavesmith.reliability;

import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Cases;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.job.ComputeJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The scripts of {@code tests/}, from which mutants start. */
final class Scripts {
  /** Far below the usual limit, since many mutants loop without end. */
  static final int STEP_LIMIT = 20_000;

  static final List<ShaderCompiler> COMPILERS =
      Stream.of("gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200")
          .map(ShaderCompiler::forTarget)
          .flatMap(compiler -> compiler.waveSizes().stream().map(compiler::withWaveSize))
          .toList();

  /** A dispatch of a script, with the code object that it runs. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Compiled(ShaderCompiler compiler, ComputeJob job, byte[] codeObject) {}

  private Scripts() {}

  /** One has so much code that it would take most of the time. */
  static List<Path> paths() {
    return Environment.files(Environment.root().resolve("tests"), ".amber").stream()
        .filter(path -> Campaign.hasTools() || !Cases.isOpenCl(path.getFileName().toString()))
        .filter(path -> !path.endsWith("long-branches.amber"))
        .toList();
  }

  static EmulatedDevice device(ShaderCompiler compiler) {
    return new EmulatedDevice(compiler, null, STEP_LIMIT);
  }

  /** Each script is compiled for a few targets in turn; with tools, also by LLVM. */
  static List<Compiled> compiled() throws IOException {
    List<Compiled> all = new ArrayList<>();
    int turn = 0;
    for (Path path : paths()) {
      for (int round = 0; round < (Campaign.hasTools() ? 4 : 1); round++) {
        ShaderCompiler compiler =
            COMPILERS
                .get(turn++ % COMPILERS.size())
                .withBackend(round == 3 ? Backend.LLVM : Backend.NATIVE);
        EmulatedDevice device = new EmulatedDevice(compiler);
        new AmberRunner(
                job -> {
                  byte[] codeObject = device.compile(job);
                  all.add(new Compiled(compiler, job, codeObject));
                  device.run(codeObject, job);
                },
                compiler.waveSizes(),
                ShadercTranslator.forScript(path))
            .run(path, Files.readString(path));
      }
    }
    return all;
  }
}
