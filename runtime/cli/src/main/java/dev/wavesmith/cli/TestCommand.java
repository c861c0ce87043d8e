package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import dev.wavesmith.emulator.amber.Outcome.Verdict;
import dev.wavesmith.emulator.amber.SourceText;
import dev.wavesmith.emulator.machine.Profile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.cli.Option;

final class TestCommand extends Command {
  TestCommand() {
    super("test");
  }

  @Override
  List<Option> options() {
    return joined(TargetOptions.ALL, List.of(RunCommand.CYCLES, Batch.JOBS));
  }

  @Override
  int run(Request request, Streams streams) throws InterruptedException {
    ShaderCompiler compiler = TargetOptions.compiler(request).withChecks(true);
    // A shader may ask for any size that the processor has, unless one is given.
    List<Integer> waveSizes =
        request.has(TargetOptions.WAVE) ? List.of(compiler.waveSize()) : compiler.waveSizes();
    boolean printsCycles = request.has(RunCommand.CYCLES);
    Batch.Task<Outcome> run =
        input -> {
          Path script = input.path();
          Profile profile = printsCycles ? new Profile() : null;
          EmulatedDevice device = new EmulatedDevice(compiler, profile);
          Outcome outcome =
              new AmberRunner(device, waveSizes, ShadercTranslator.forScript(script))
                  .run(script, SourceText.decode(streams.read(script)));
          return outcome.verdict() == Verdict.PASS
              ? new Outcome(Verdict.PASS, profile == null ? "" : profile.summary())
              : outcome;
        };
    return new Batch(request, streams, List.of("amber"))
        .run(
            run,
            (script, outcome) -> print(script, outcome, streams),
            (script, failure) -> {
              print(script, new Outcome(Verdict.FAIL, failure.message()), streams);
              return failure.status();
            });
  }

  private static int print(Path script, Outcome outcome, Streams streams) {
    String detail = outcome.detail().lines().map(String::strip).collect(Collectors.joining("; "));
    String line = outcome.verdict() + " " + script + (detail.isEmpty() ? "" : ": " + detail);
    streams.out().println(Streams.printable(line));
    return outcome.verdict() == Verdict.PASS ? ExitStatus.DONE : ExitStatus.BAD_INPUT;
  }
}
