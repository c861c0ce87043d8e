package dev.wavesmith.generator.diff;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.DefinitionsOption;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command {@code diff}. */
@Command(
    name = "diff",
    mixinStandardHelpOptions = true,
    description = "Shows what differs between two processors.")
public final class DiffCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private DefinitionsOption definitions = new DefinitionsOption();

  @Parameters(
      index = "0",
      paramLabel = "T1",
      description = "A processor; add w32 or w64 for one wave size.")
  private String first = "";

  @Parameters(
      index = "1",
      paramLabel = "T2",
      description = "Another; compared at a wave size that both have, if any.")
  private String second = "";

  @Override
  public Integer call() throws IOException {
    CommandLine command = Objects.requireNonNull(spec).commandLine();
    Model model = Definitions.check(definitions.read());
    List<Target> others = targets(model, second, command);
    Target from = closest(targets(model, first, command), others);
    Target to = closest(others, List.of(from));
    command.getOut().println("- " + from.id());
    command.getOut().println("+ " + to.id());
    TargetDiff.lines(from, to).forEach(command.getOut()::println);
    return 0;
  }

  /** The first target whose wave size one of the others has, or else the first. */
  private static Target closest(List<Target> targets, List<Target> others) {
    return targets.stream()
        .min(
            Comparator.comparing(
                target ->
                    others.stream().noneMatch(other -> other.waveSize() == target.waveSize())))
        .orElseThrow();
  }

  private static List<Target> targets(Model model, String name, CommandLine command) {
    List<Target> targets =
        model.targets().stream()
            .filter(target -> target.processor().equals(name) || target.id().equals(name))
            .toList();
    if (targets.isEmpty()) {
      List<String> known = model.targets().stream().map(Target::processor).distinct().toList();
      throw new ParameterException(
          command, "there is no processor '" + name + "'; there are " + String.join(", ", known));
    }
    return targets;
  }
}
