package dev.wavesmith.cli;

import dev.wavesmith.Coverage;
import dev.wavesmith.Definition;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "coverage",
    sortOptions = false,
    description =
        "Lists the rules that some shaders never fire, and says where their instructions come from.")
final class CoverageCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "IN", description = "Shaders, as for 'compile'.")
  private List<Path> inputs = new ArrayList<>();

  @Mixin private TargetOptions target = new TargetOptions();

  @Option(
      names = "--audit",
      paramLabel = "FILE",
      description = "What 'wavesmith-gen audit --json' wrote; splits the instructions by verdict.")
  private @Nullable Path audit;

  @Mixin private Batch batch = new Batch();

  private int shaders;

  @Override
  public Integer call() throws InterruptedException {
    ShaderCompiler compiler = configured(target::compiler);
    Map<String, String> verdicts = Map.of();
    if (audit != null) {
      try {
        verdicts = AuditFile.verdicts(audit, compiler);
      } catch (IOException e) {
        return Failure.of(e).report(audit, err());
      }
    }
    Coverage coverage = new Coverage(compiler);
    int status =
        batch.run(
            inputs,
            input -> new InputFile(input).explain(compiler, "main"),
            (input, explanation) -> {
              coverage.add(explanation);
              shaders++;
              return ExitStatus.DONE;
            },
            (input, failure) -> failure.report(input, err()));
    if (shaders > 0) {
      out()
          .printf(
              "%s wave%s, definitions %s%n",
              compiler.target(), compiler.waveSize(), ShaderCompiler.definitionsHash());
      printInstructions(coverage, verdicts);
      printRules(coverage.neverFired(), compiler.rules());
    }
    return status;
  }

  private void printInstructions(Coverage coverage, Map<String, String> verdicts) {
    out()
        .printf(
            "%nShaders: %s%nInstructions: %s%n", shaders, coverage.instructionsFrom(any -> true));
    if (verdicts.isEmpty()) {
      printShare(coverage, "rules (--audit gives their verdicts)", maker -> maker.kind().isRule());
    } else {
      for (String verdict : AuditFile.VERDICTS) {
        printShare(
            coverage,
            verdict + " rules",
            maker -> maker.kind().isRule() && verdict.equals(verdicts.get(maker.name())));
      }
    }
    for (Definition.Kind kind : Definition.Kind.values()) {
      if (!kind.isRule()) {
        printShare(coverage, kind + "s", maker -> maker.kind() == kind);
      }
    }
  }

  private void printShare(Coverage coverage, String label, Predicate<Definition> makers) {
    long count = coverage.instructionsFrom(makers);
    out()
        .printf(
            Locale.ROOT,
            "%10d %5.1f%%  from %s%n",
            count,
            100.0 * count / coverage.instructionsFrom(any -> true),
            label);
  }

  private void printRules(List<Definition> unfired, List<Definition> all) {
    out().printf("%nRules that never fire: %s of %s%n", unfired.size(), all.size());
    unfired.forEach(
        rule ->
            out()
                .printf(
                    "  %-8s %-40s %s:%s%n", rule.kind(), rule.name(), rule.file(), rule.line()));
  }
}
