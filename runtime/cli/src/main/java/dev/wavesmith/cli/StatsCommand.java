package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

final class StatsCommand extends Command {
  private static final Option JSON = flag("json", "Writes JSON instead of a table.");
  private static final Option COMPARE =
      valued("compare", "FILE", "Shows what differs from an earlier --json.");

  StatsCommand() {
    super("stats");
  }

  @Override
  List<Option> options() {
    return joined(
        TargetOptions.PROCESSOR, List.of(JSON, COMPARE), ShaderOptions.ALL, List.of(Batch.JOBS));
  }

  /** The rows of one file, and the targets for which it has none. */
  private record Measured(List<StatsRow> rows, List<Failure> failures) {}

  @Override
  int run(Request request, Streams streams) throws InterruptedException {
    ShaderOptions shaders = new ShaderOptions(request);
    Batch batch = new Batch(request, streams, ShaderFile.EXTENSIONS);
    List<ShaderCompiler> compilers = compilers(request, shaders);
    if (compilers.isEmpty() && !batch.inputs.stream().allMatch(input -> isRun(input.path()))) {
      request.required(TargetOptions.TARGET);
    }
    Path earlier = request.path(COMPARE);
    List<StatsRow> before = List.of();
    if (earlier != null) {
      try {
        before = StatsRow.read(streams.read(earlier));
      } catch (IOException | CompileException e) {
        return streams.report(earlier, Failure.of(e));
      }
    }
    List<StatsRow> rows = new ArrayList<>();
    int status =
        batch.run(
            input ->
                isRun(input.path())
                    ? new Measured(StatsRow.read(streams.read(input.path())), List.of())
                    : measure(input.path(), shaders.read(input.path(), streams), compilers),
            (input, measured) -> {
              rows.addAll(measured.rows());
              measured.failures().forEach(failure -> streams.report(input, failure));
              return measured.failures().isEmpty() ? ExitStatus.DONE : ExitStatus.BAD_INPUT;
            });
    if (earlier == null) {
      streams.print(request.has(JSON) ? StatsRow.json(rows) : StatsTable.of(rows));
    } else if (!rows.isEmpty()) {
      StatsComparison comparison = StatsComparison.of(before, rows);
      if (comparison.kernels() == 0) {
        String problem = "it has none of these kernels; files and targets must be named alike";
        return streams.report(earlier, new Failure(ExitStatus.BAD_INPUT, problem));
      }
      streams.print(request.has(JSON) ? Json.text(comparison) : comparison.table());
    }
    return status;
  }

  private static boolean isRun(Path input) {
    return InputFiles.extension(input).equals("json");
  }

  private static List<ShaderCompiler> compilers(Request request, ShaderOptions shaders) {
    return request.values(TargetOptions.TARGET).stream()
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .distinct()
        .map(target -> shaders.applyTo(TargetOptions.compiler(request, target)))
        .toList();
  }

  private static Measured measure(Path path, ShaderFile shader, List<ShaderCompiler> compilers) {
    List<StatsRow> rows = new ArrayList<>();
    Map<String, List<String>> refusals = new LinkedHashMap<>();
    for (ShaderCompiler compiler : compilers) {
      try {
        for (Statistics kernel : shader.compile(compiler::statistics, compiler::statistics)) {
          rows.add(StatsRow.of(path, compiler, kernel));
        }
      } catch (CompileException e) {
        refusals.computeIfAbsent(e.getMessage(), first -> new ArrayList<>()).add(compiler.target());
      }
    }
    List<Failure> failures = new ArrayList<>();
    refusals.forEach(
        (message, targets) -> {
          String where =
              targets.size() == compilers.size() ? "" : String.join(", ", targets) + ": ";
          failures.add(new Failure(ExitStatus.BAD_INPUT, where + message));
        });
    return new Measured(rows, failures);
  }
}
