package dev.wavesmith.emulator.amber;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.amber.Outcome.Verdict;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DeviceFault;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs AmberScript files that have compute pipelines. */
public final class AmberRunner {
  private final ComputeDevice device;
  private final SortedSet<Integer> subgroupSizes;
  private final ShaderTranslator translator;

  /** A script may require any of the {@code subgroupSizes}, which are the device's. */
  public AmberRunner(
      ComputeDevice device, Collection<Integer> subgroupSizes, ShaderTranslator translator) {
    this.device = device;
    this.subgroupSizes = new TreeSet<>(subgroupSizes);
    this.translator = translator;
  }

  /** Runs the text of a script. The files that it names are looked for beside {@code path}. */
  public Outcome run(Path path, String text) {
    if (!text.startsWith("#!amber")) {
      return text.lines().anyMatch(line -> line.strip().equals("[test]"))
          ? new Outcome(Verdict.UNSUPPORTED, "VkScript")
          : new Outcome(Verdict.FAIL, "line 1: a script starts with #!amber");
    }
    Tokens tokens = new Tokens(text);
    Run run = new Run();
    try {
      run.perform(new ScriptParser(tokens, path, translator, subgroupSizes).parse());
      return new Outcome(Verdict.PASS, "");
    } catch (UnsupportedFeatureException e) {
      return new Outcome(Verdict.UNSUPPORTED, String.valueOf(e.getMessage()));
    } catch (ScriptFailure | CompileException | DeviceFault e) {
      int line = run.current == null ? tokens.line() : run.current.line();
      return new Outcome(Verdict.FAIL, "line " + line + ": " + e.getMessage());
    }
  }

  private final class Run implements Step.Runner {
    private @Nullable Step current;

    @Override
    public void dispatch(ComputeJob job) {
      device.run(job);
    }

    @Override
    public void perform(List<Step> steps) {
      for (Step step : steps) {
        current = step;
        step.action().accept(this);
      }
    }
  }
}
