package dev.wavesmith.emulator.rules;

import dev.wavesmith.Definition;
import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Looks for shaders that fire the rules of a target. A rule counts as fired only by a shader that
 * was run. Each search is seeded by its rule's name, so that a new rule does not disturb the
 * others.
 */
final class RuleSearch {
  private static final int DRAWS_A_PROBE = 5000;

  /** Each rule's instances, by its name. */
  final Map<String, List<Rule>> rules = new LinkedHashMap<>();

  final Set<String> fired = new HashSet<>();
  final List<String> faults = new ArrayList<>();

  private final ShaderCompiler compiler;
  private final List<String> assumptions;
  private final Map<Signature, Term> preconditions = new HashMap<>();
  private final Set<String> scalarRules = new HashSet<>();
  private final Set<String> vectorRules = new HashSet<>();
  private final boolean hasImages;
  private final Makers makers;
  private final ProbeRunner runner = new ProbeRunner();

  RuleSearch(Model model, Target target) {
    compiler =
        ShaderCompiler.forTarget(target.processor())
            .withWaveSize(target.waveSize())
            .withChecks(true);
    assumptions = model.enumerations().get("Assumption");
    model.operations().forEach(op -> preconditions.put(op.signature(), op.precondition()));
    Target.Selection selection = target.selection();
    List<Rule> all =
        Stream.of(
                model.rewrites(),
                model.upperBounds(),
                model.possibleBits(),
                target.lowerings(),
                selection.scalar(),
                selection.vector(),
                selection.scc(),
                selection.pseudo())
            .flatMap(List::stream)
            .toList();
    all.forEach(rule -> rules.computeIfAbsent(rule.name(), name -> new ArrayList<>()).add(rule));
    Stream.of(selection.scalar(), selection.scc())
        .flatMap(List::stream)
        .forEach(rule -> scalarRules.add(rule.name()));
    selection.vector().forEach(rule -> vectorRules.add(rule.name()));
    hasImages = target.features().contains("images");
    makers = new Makers(target, all);
  }

  List<String> unfired() {
    return compiler.rules().stream()
        .map(Definition::name)
        .filter(name -> !fired.contains(name))
        .toList();
  }

  /**
   * The patterns from which to make shaders for a rule: its own, or those that lead to its root.
   */
  List<Rule> sourcesOf(String name) {
    List<Rule> own = rules.get(name).stream().filter(ProbeWriter::canWrite).toList();
    String root = rules.get(name).get(0).root().name();
    return !own.isEmpty()
        ? own
        : rules.values().stream()
            .flatMap(List::stream)
            .filter(
                rule -> Makers.callees(rule.body()).contains(root) && ProbeWriter.canWrite(rule))
            .toList();
  }

  /** Whether to try uniform operands, divergent ones or both. A selection rule is for one kind. */
  List<Boolean> uniformities(String name) {
    boolean isScalar = scalarRules.contains(name);
    return isScalar == vectorRules.contains(name) ? List.of(false, true) : List.of(isScalar);
  }

  /** Whether a rule takes any use of its operation, so that it is there for when others do not. */
  boolean isFallback(String name) {
    return rules.get(name).stream()
        .allMatch(
            rule ->
                rule.condition().is(1)
                    && rule.assumptions() == 0
                    && rule.pattern().operands().stream().allMatch(Pattern.Leaf.class::isInstance));
  }

  /** Makes shaders from some patterns until one of them fires a rule, and runs that one. */
  void seek(
      String name, List<Rule> sources, boolean uniform, int attempts, boolean rewrites, long seed) {
    SplittableRandom random =
        new SplittableRandom(31 * seed + 2L * name.hashCode() + (uniform ? 1 : 0));
    for (int attempt = 0; attempt < attempts && !sources.isEmpty(); attempt++) {
      Rule source = sources.get(random.nextInt(sources.size()));
      Operands operands = new Operands(source, uniform, random);
      for (int draw = 0; draw < DRAWS_A_PROBE && !operands.mayFire(preconditions::get); draw++) {
        operands = new Operands(source, uniform, random);
      }
      if (operands.mayFire(preconditions::get)) {
        Probe probe = ProbeWriter.write(operands, assumptions, compiler.waveSize(), random);
        if (tryOut(name, probe, rewrites, random.nextLong())) {
          return;
        }
      }
    }
  }

  /** Runs a shader if it fires a rule, and says whether it did or met a fault. */
  boolean tryOut(String name, Probe probe, boolean rewrites, long seed) {
    try {
      Explanation code = compiler.withRewrites(rewrites).explainNir(probe.text());
      List<String> names = code.firedRules().stream().map(Definition::name).toList();
      if (!names.contains(name)) {
        return false;
      }
      Kernel kernel = new CodeObjectFile(code.object().elf()).kernels().get(0);
      makers.check(code, kernel);
      runner.compare(probe, kernel, seed);
      fired.addAll(rewrites ? names : List.of(name));
    } catch (RuntimeException | AssertionError fault) {
      if (!hasImages && String.valueOf(fault.getMessage()).contains("has no images")) {
        return false;
      }
      faults.add("a shader for " + name + ": " + fault + "\n" + probe.text());
    }
    return true;
  }
}
