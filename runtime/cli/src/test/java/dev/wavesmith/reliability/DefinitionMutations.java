package dev.wavesmith.reliability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wavesmith.conformance.Environment;
import dev.wavesmith.dsl.DefinitionException;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.diagnostic.Diagnostic;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.Generate;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Checks definitions, and generates Java from some of the small ones that pass. A check of all real
 * ones takes a second, so most mutants are of the reference's toy processor or of a few real files.
 */
final class DefinitionMutations implements Mutations {
  /** Each is a part that can be checked without the rest. */
  private static final String NIR = "nir/(basics|float|integer)\\.isa|rules/(algebra/.*|facts.isa)";

  private static final String ASSEMBLY =
      "amd/(machine|notations|syntax|gfx9/(formats|syntax|names|mnemonics|hardware))\\.isa";
  private static final List<String> ODD =
      List.of(
          "\"\" _ off exec undefined mask scc i128 bool const some at_most join() x${y} return each drops extends { } ( )"
              .split(" "));

  private final Map<String, String> real = Definitions.read(Environment.root().resolve("isa-defs"));
  private final Map<String, TextMutator> mutators = new HashMap<>();
  private final TextMutator reference;

  DefinitionMutations() throws IOException {
    real.forEach((file, text) -> mutators.put(file, mutator(text)));
    reference =
        mutator(
            Pattern.compile("(?s)```isa\n(.*?)```")
                .matcher(Files.readString(Environment.root().resolve("docs/language.md")))
                .results()
                .map(block -> block.group(1))
                .collect(joining()));
  }

  private static TextMutator mutator(String text) {
    return new TextMutator(text, "//.*", ODD);
  }

  @Override
  public Mutant mutant(SplittableRandom random) {
    int draw = random.nextInt(2000);
    if (draw >= 80) {
      String text = reference.mutant(random);
      return new Mutant(
          "reference.isa",
          text.getBytes(UTF_8),
          () -> passes(Map.of("toy.isa", text), draw % 8 == 0));
    }
    Map<String, String> sources = new TreeMap<>(real);
    if (draw > 0) {
      sources.keySet().removeIf(file -> !file.matches(draw % 2 == 0 ? NIR : ASSEMBLY));
    }
    StringBuilder changed = new StringBuilder();
    for (int left = 1 + random.nextInt(1 + sources.size() / 4); left > 0; left--) {
      String file = TextMutator.any(List.copyOf(sources.keySet()), random);
      sources.put(file, mutators.get(file).mutant(random));
      changed.append("// ").append(file).append('\n').append(sources.get(file));
    }
    return new Mutant(
        "changed-files.isa", changed.toString().getBytes(UTF_8), () -> passes(sources, false));
  }

  private static boolean passes(Map<String, String> sources, boolean generates) {
    try {
      Model model = Definitions.check(sources);
      if (generates) {
        Generate.compiler(model).files();
        Generate.tools(model).files();
      }
      return true;
    } catch (DefinitionException refusal) {
      Map<String, String> texts = Definitions.asEditorsShow(sources);
      for (Diagnostic error : refusal.diagnostics()) {
        if (error.span().line() > texts.get(error.span().file()).lines().count() + 1
            || error.fix().isEmpty()) {
          throw new AssertionError("this has no place or no fix: " + error, refusal);
        }
      }
      return false;
    }
  }
}
