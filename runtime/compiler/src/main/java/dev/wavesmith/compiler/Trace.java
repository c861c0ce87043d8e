package dev.wavesmith.compiler;

import dev.wavesmith.CodeObject;
import dev.wavesmith.Definition;
import dev.wavesmith.Explanation;
import dev.wavesmith.SourceLine;
import dev.wavesmith.Statistics;
import dev.wavesmith.compiler.finish.Listing;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.KernelCode;
import dev.wavesmith.core.SourceLines;
import dev.wavesmith.generated.machine.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the passes record during one compile that is to be explained or counted. */
public final class Trace {
  /** Null unless the code is to be explained. */
  final @Nullable List<SourceLine> lines;

  /** By name, since the builder and its rules are the same for all targets. */
  final Set<String> nirRules = new HashSet<>();

  final BitSet origins = new BitSet();
  final Listing listing = new Listing();

  private final List<Statistics> statistics = new ArrayList<>();

  public Trace(boolean keepsLines) {
    lines = keepsLines ? new ArrayList<>() : null;
  }

  /** Takes each kernel as soon as it is encoded. */
  void count(Target target, Shader shader, KernelCode code) {
    statistics.add(KernelStatistics.of(target, shader, code, listing));
  }

  public List<Statistics> statistics() {
    return List.copyOf(statistics);
  }

  /** What was recorded, given the target's definitions by their number. */
  public Explanation explain(CodeObject object, List<Definition> catalog) {
    Set<Definition> fired = new HashSet<>();
    for (int number = 0; number < catalog.size(); number++) {
      Definition definition = catalog.get(number);
      if (definition.kind().isRule()
          && (origins.get(number) || nirRules.contains(definition.name()))) {
        fired.add(definition);
      }
    }
    List<Explanation.Origin> all =
        listing.entries().stream()
            .map(e -> new Explanation.Origin(e.offset(), catalog.get(e.origin()), source(e.line())))
            .toList();
    return new Explanation(object, all.subList(0, all.size() - 1), all.get(all.size() - 1), fired);
  }

  private Optional<SourceLine> source(int line) {
    return lines == null || line == SourceLines.NONE
        ? Optional.empty()
        : Optional.of(lines.get(line - 1));
  }
}
