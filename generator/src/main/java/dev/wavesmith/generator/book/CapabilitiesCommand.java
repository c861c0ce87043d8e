package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.generator.DefinitionsOption;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code wavesmith-gen capabilities}. */
@Command(
    name = "capabilities",
    mixinStandardHelpOptions = true,
    description = "Lists the SPIR-V capabilities and extensions that are accepted, as Markdown.")
public final class CapabilitiesCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Mixin private DefinitionsOption definitions = new DefinitionsOption();

  @Override
  public Integer call() throws IOException {
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    out.print(SpirvSupport.markdown(Definitions.check(definitions.read())));
    out.flush();
    return 0;
  }
}
