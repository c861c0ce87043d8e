package dev.wavesmith.compiler;

import dev.wavesmith.CodeObject;
import dev.wavesmith.Definition;
import dev.wavesmith.Explanation;
import dev.wavesmith.SourceLine;
import dev.wavesmith.compiler.finish.Listing;
import dev.wavesmith.core.SourceLines;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the passes record during one compile that is to be explained. */
public final class Trace {
  final List<SourceLine> lines = new ArrayList<>();

  /** By name, since the builder and its rules are the same for all targets. */
  final Set<String> nirRules = new HashSet<>();

  final BitSet origins = new BitSet();
  final Listing listing = new Listing();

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
    return line == SourceLines.NONE ? Optional.empty() : Optional.of(lines.get(line - 1));
  }
}
