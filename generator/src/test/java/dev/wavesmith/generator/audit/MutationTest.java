package dev.wavesmith.generator.audit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.audit.claim.Library;
import dev.wavesmith.generator.audit.claim.RuleCase;
import dev.wavesmith.generator.audit.claim.RuleClaim;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A changed rule is refuted, or else it is as right as the original and is proved. */
final class MutationTest {
  private static final long SEED = 3;

  /** The share of the rules that is mutated; each costs a few calls of the solver. */
  private static final int ONE_IN = Integer.getInteger("wavesmith.mutateOneIn", 24);

  @Test
  void mutantsAreRefutedOrProved() throws IOException {
    Model model = new RealDefinitions().model();
    Target target = model.targets().get(0);
    Library library = new Library(model, target);
    Mutants mutants = new Mutants(model, target);
    Audit audit = new Audit(VerdictStore.inMemory(), false);
    Map<Mutants.Change, List<Verdict>> verdicts = new EnumMap<>(Mutants.Change.class);
    List<String> undecided = new ArrayList<>();
    for (RuleCase original : firstCases(model, target)) {
      // A seed for each rule, so that a new rule does not change the mutants of the others.
      SplittableRandom random = new SplittableRandom(SEED + original.rule().name().hashCode());
      if (random.nextInt(ONE_IN) != 0
          || verdict(audit, library, original, original.rule()) != Verdict.PROVED) {
        continue;
      }
      for (Mutants.Change change : Mutants.Change.values()) {
        List<Rule> all = mutants.of(original.rule(), change);
        if (!all.isEmpty()) {
          Verdict verdict = verdict(audit, library, original, all.get(random.nextInt(all.size())));
          verdicts.computeIfAbsent(change, unused -> new ArrayList<>()).add(verdict);
          if (verdict != Verdict.REFUTED && verdict != Verdict.PROVED) {
            undecided.add(original.rule().name() + " " + change);
          }
        }
      }
    }
    assertThat(undecided).isEmpty();
    for (Mutants.Change change : Mutants.Change.values()) {
      assertWithMessage("%s", change).that(verdicts.get(change)).contains(Verdict.REFUTED);
    }
    // Exchanged operands are often as good, and so are other cache bits; another opcode hardly is.
    List<Verdict> opcodes = verdicts.get(Mutants.Change.OPCODE);
    assertThat(Collections.frequency(opcodes, Verdict.REFUTED)).isAtLeast(opcodes.size() * 9 / 10);
  }

  private static Collection<RuleCase> firstCases(Model model, Target target) {
    Map<String, RuleCase> cases = new TreeMap<>();
    Subject.rules(model, target)
        .forEach(
            (kind, rules) ->
                rules.forEach(
                    rule -> cases.putIfAbsent(rule.name(), RuleCase.all(rule, kind).get(0))));
    return cases.values();
  }

  private static Verdict verdict(Audit audit, Library library, RuleCase original, Rule rule) {
    RuleCase changed = new RuleCase(rule, original.kind(), original.constants(), original.label());
    Subject subject =
        new Subject(
            Finding.Kind.RULE,
            rule.name(),
            rule.span(),
            "",
            List.of(),
            rule.contract().trusted(),
            () -> library.fingerprint(changed),
            () -> RuleClaim.of(library, changed));
    return audit.judge(subject).verdict();
  }
}
