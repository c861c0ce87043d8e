package dev.wavesmith;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which rules a set of shaders fires, and where their instructions come from. Not thread-safe. */
public final class Coverage {
  private final List<Definition> rules;
  private final Set<Definition> fired = new HashSet<>();
  private final Map<Definition, Long> instructions = new HashMap<>();

  /** Starts with no shader, for the rules of the compiler's target. */
  public Coverage(ShaderCompiler compiler) {
    rules = compiler.rules();
  }

  /** Counts a shader that was compiled for the same target. */
  public void add(Explanation shader) {
    fired.addAll(shader.firedRules());
    shader.instructions().forEach(origin -> instructions.merge(origin.madeBy(), 1L, Long::sum));
  }

  /** The rules that no shader fired, by kind and then as the files have them. */
  public List<Definition> neverFired() {
    return rules.stream()
        .filter(rule -> !fired.contains(rule))
        .sorted(
            Comparator.comparing(Definition::kind)
                .thenComparing(Definition::file)
                .thenComparing(Definition::line))
        .toList();
  }

  /** How many instructions of all shaders some definitions made. Padding does not count. */
  public long instructionsFrom(Predicate<Definition> makers) {
    return instructions.entrySet().stream()
        .filter(entry -> makers.test(entry.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
