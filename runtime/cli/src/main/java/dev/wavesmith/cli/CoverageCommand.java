package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.Coverage;
import dev.wavesmith.Definition;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.commons.cli.Option;

final class CoverageCommand extends Command {
  private static final Option AUDIT =
      valued("audit", "FILE", "Takes verdicts from 'wavesmith-gen audit --json'.");

  CoverageCommand() {
    super("coverage");
  }

  @Override
  List<Option> options() {
    return joined(TargetOptions.ALL, List.of(AUDIT), ShaderOptions.ALL, List.of(Batch.JOBS));
  }

  @Override
  int run(Request request, Streams streams) throws InterruptedException {
    ShaderOptions shaders = new ShaderOptions(request);
    ShaderCompiler compiler = shaders.applyTo(TargetOptions.compiler(request));
    Batch batch = new Batch(request, streams, ShaderFile.EXTENSIONS);
    Map<String, String> verdicts = Map.of();
    Path audit = request.path(AUDIT);
    if (audit != null) {
      try {
        verdicts = AuditFile.verdicts(audit, compiler);
      } catch (IOException | CompileException e) {
        return streams.report(audit, Failure.of(e));
      }
    }
    Coverage coverage = new Coverage(compiler);
    List<Path> compiled = new ArrayList<>();
    int status =
        batch.run(
            input -> shaders.read(input.path(), streams).explain(compiler),
            (input, explanation) -> {
              coverage.add(explanation);
              compiled.add(input);
              return ExitStatus.DONE;
            });
    if (!compiled.isEmpty()) {
      PrintStream out = streams.out();
      out.printf(
          "%s wave%s, definitions %s%n%nShaders: %s%n",
          compiler.target(),
          compiler.waveSize(),
          ShaderCompiler.definitionsHash(),
          compiled.size());
      printInstructions(coverage, verdicts, out);
      printRules(coverage.neverFired(), compiler.rules(), out);
    }
    return status;
  }

  private static void printInstructions(
      Coverage coverage, Map<String, String> verdicts, PrintStream out) {
    long all = coverage.instructionsFrom(any -> true);
    out.printf("Instructions: %s%n", all);
    BiConsumer<String, Predicate<Definition>> printShare =
        (label, makers) -> {
          long count = coverage.instructionsFrom(makers);
          out.printf(Locale.ROOT, "%10d %5.1f%%  from %s%n", count, 100.0 * count / all, label);
        };
    if (verdicts.isEmpty()) {
      printShare.accept("rules (--audit gives their verdicts)", maker -> maker.kind().isRule());
    } else {
      for (String verdict : AuditFile.VERDICTS) {
        printShare.accept(
            verdict + " rules",
            maker -> maker.kind().isRule() && verdict.equals(verdicts.get(maker.name())));
      }
    }
    for (Definition.Kind kind : Definition.Kind.values()) {
      if (!kind.isRule()) {
        printShare.accept(kind + "s", maker -> maker.kind() == kind);
      }
    }
  }

  private static void printRules(List<Definition> unfired, List<Definition> all, PrintStream out) {
    out.printf("%nRules that never fire: %s of %s%n", unfired.size(), all.size());
    for (Definition rule : unfired) {
      out.printf("  %-8s %-40s %s:%s%n", rule.kind(), rule.name(), rule.file(), rule.line());
    }
  }
}
