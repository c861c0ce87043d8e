package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.DefinitionsOption;
import dev.wavesmith.generator.audit.Audit;
import dev.wavesmith.generator.audit.AuditReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code wavesmith-gen book}. */
@Command(
    name = "book",
    mixinStandardHelpOptions = true,
    description = "Audits the definitions, and writes them as a static site.")
public final class BookCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for the pages.")
  private Path out = Path.of("");

  @Mixin private DefinitionsOption definitions = new DefinitionsOption();

  @Option(
      names = "--store",
      paramLabel = "DIR",
      description = "Where verdicts are kept, as for audit.")
  private Path store = Audit.defaultStore();

  @Override
  public Integer call() throws IOException {
    CommandLine command = Objects.requireNonNull(spec).commandLine();
    Map<String, String> sources = definitions.read();
    Model model = Definitions.check(sources);
    // An audit can take minutes, so a folder that cannot be made is refused first.
    Files.createDirectories(out);
    AuditReport report = Audit.run(model, store);
    new Book(sources, model, report).writeTo(out);
    command.getOut().println(out.resolve("index.html"));
    if (!report.passes()) {
      command
          .getErr()
          .println("wavesmith-gen: the audit refutes a claim; 'wavesmith-gen audit' says which");
    }
    return report.passes() ? 0 : 1;
  }
}
