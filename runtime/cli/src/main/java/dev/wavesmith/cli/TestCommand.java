package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import dev.wavesmith.emulator.amber.Outcome.Verdict;
import dev.wavesmith.emulator.amber.SourceText;
import dev.wavesmith.emulator.machine.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    sortOptions = false,
    description = {
      "Compiles the shaders of AmberScript files, and runs the code on the strict emulator.",
      "Prints PASS, FAIL or UNSUPPORTED for each script. The exit status is 0 if all pass."
    })
final class TestCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "SCRIPT",
      description = "AmberScript with compute pipelines.")
  private List<Path> scripts = new ArrayList<>();

  @Mixin private TargetOptions target = new TargetOptions();
  @Mixin private Batch batch = new Batch();

  @Option(
      names = "--cycles",
      description = "After PASS, prints the executed instructions and the estimated cycles.")
  private boolean printsCycles;

  @Override
  public Integer call() throws InterruptedException {
    ShaderCompiler compiler = configured(target::compiler).withChecks(true);
    List<Integer> waveSizes = target.waveSizes();
    Batch.Task<Outcome> run =
        script -> {
          Profile profile = printsCycles ? new Profile() : null;
          EmulatedDevice device = new EmulatedDevice(compiler, profile);
          Outcome outcome =
              new AmberRunner(device, waveSizes, ShadercTranslator.forScript(script))
                  .run(script, SourceText.decode(InputFile.read(script)));
          return profile != null && outcome.verdict() == Verdict.PASS
              ? new Outcome(Verdict.PASS, profile.summary())
              : outcome;
        };
    return batch.run(
        scripts,
        run,
        this::print,
        (script, failure) ->
            Math.max(
                failure.status(), print(script, new Outcome(Verdict.FAIL, failure.message()))));
  }

  private int print(Path script, Outcome outcome) {
    boolean passed = outcome.verdict() == Verdict.PASS;
    String detail = outcome.detail().lines().map(String::strip).collect(Collectors.joining("; "));
    out()
        .println(outcome.verdict() + " " + script + (passed && !printsCycles ? "" : ": " + detail));
    return passed ? ExitStatus.DONE : ExitStatus.BAD_INPUT;
  }
}
