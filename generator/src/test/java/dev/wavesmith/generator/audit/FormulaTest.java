package dev.wavesmith.generator.audit;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.dsl.model.Primitive.ADD;
import static dev.wavesmith.dsl.model.Primitive.AND;
import static dev.wavesmith.dsl.model.Primitive.APPROXIMATE_ROOT;
import static dev.wavesmith.dsl.model.Primitive.EQUAL;
import static dev.wavesmith.dsl.model.Primitive.IEEE_CONVERT;
import static dev.wavesmith.dsl.model.Primitive.IEEE_EQUAL;
import static dev.wavesmith.dsl.model.Primitive.IEEE_LESS;
import static dev.wavesmith.dsl.model.Primitive.IEEE_ROUND;
import static dev.wavesmith.dsl.model.Primitive.LESS;
import static dev.wavesmith.dsl.model.Primitive.MULTIPLY;
import static dev.wavesmith.dsl.model.Primitive.OR;
import static dev.wavesmith.dsl.model.Primitive.RESIZE;
import static dev.wavesmith.dsl.model.Primitive.SELECT;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_LEFT;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_RIGHT;
import static dev.wavesmith.dsl.model.Primitive.SIGNED_SHIFT;
import static dev.wavesmith.dsl.model.Primitive.SIGN_EXTEND;
import static dev.wavesmith.dsl.model.Primitive.SUBTRACT;
import static dev.wavesmith.dsl.model.Primitive.XOR;

import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.FormulaText;
import dev.wavesmith.generator.audit.formula.Formulas;
import dev.wavesmith.generator.audit.formula.Primitives;
import dev.wavesmith.generator.audit.formula.Sample;
import dev.wavesmith.generator.audit.formula.SmtScript;
import dev.wavesmith.generator.audit.prove.Outcome;
import dev.wavesmith.generator.audit.prove.Prover;
import dev.wavesmith.generator.audit.prove.Solver;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the simplifier, the evaluator and the solver's reading of a formula against each other. */
final class FormulaTest {
  private static final List<Integer> FLOATS = List.of(16, 32, 64);
  private static final List<Integer> INTEGERS = List.of(1, 5, 8, 16, 32, 64);
  private static final List<Primitive> SIMPLIFIED =
      List.of(
          ADD,
          SUBTRACT,
          MULTIPLY,
          AND,
          OR,
          XOR,
          XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          SIGNED_SHIFT,
          EQUAL,
          LESS,
          SELECT,
          RESIZE,
          RESIZE,
          SIGN_EXTEND);

  private final SplittableRandom random = new SplittableRandom(1);
  private final Formulas f = new Formulas();

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The widths of a random use of a primitive: its operands, then its result. */
  private List<Integer> widths(Primitive primitive) {
    boolean isFloat = Primitives.isIeee(primitive);
    int width =
        any(
            primitive.shape().startsWith("F")
                ? FLOATS
                : INTEGERS.subList(isFloat ? 2 : 0, INTEGERS.size()));
    int other =
        any(
            primitive.name().startsWith("IEEE_TO")
                ? INTEGERS.subList(2, INTEGERS.size())
                : isFloat ? FLOATS : INTEGERS);
    String shape =
        switch (primitive) {
          case SHIFT_LEFT, SHIFT_RIGHT -> "TW>T";
          case EQUAL, LESS -> "TT>b";
          case SELECT -> "bTT>T";
          case RESIZE -> "T>W";
          case SIGN_EXTEND -> "T>L";
          default -> primitive.shape().isEmpty() ? "TT>T" : primitive.shape();
        };
    Map<Character, Integer> letters =
        Map.of('T', width, 'F', width, 'W', other, 'L', Math.max(width, other), 'n', 32, 'b', 1);
    return shape.replace(">", "").chars().mapToObj(letter -> letters.get((char) letter)).toList();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = {
        "APPROXIMATE_.*",
        "CONSTANT|UNDEFINED|INPUT|QUERY|DWORDS|LANE_ID|EXEC|NEXT_PC|LANE|FOLD|VARIABLE|LOAD|TEXELS"
      })
  void theSolverComputesWhatTheEvaluatorDoes(Primitive primitive) {
    Term all = f.truth(true);
    for (int round = 0; round < 120; round++) {
      List<Integer> widths = widths(primitive);
      int width = widths.get(widths.size() - 1);
      List<Term> operands = new ArrayList<>();
      widths
          .subList(0, widths.size() - 1)
          .forEach(w -> operands.add(f.constant(w, Sample.draw(random, w))));
      if (primitive == IEEE_ROUND || primitive == IEEE_CONVERT) {
        operands.set(1, f.constant(32, random.nextInt(4)));
      }
      Term node = f.verbatim(primitive, width, operands, 0, "");
      Evaluator evaluator = new Evaluator(List.of(node));
      evaluator.run(new Sample(0));
      long value = evaluator.value(node);
      boolean isNan =
          Primitives.isIeee(primitive)
              && width != 1
              && !primitive.name().startsWith("IEEE_TO")
              && Double.isNaN(Floats.value(width, value));
      all =
          f.and(
              all,
              isNan
                  ? f.not(f.of(IEEE_EQUAL, 1, List.of(node, node)))
                  : f.equal(node, f.constant(width, value)));
    }
    assertThat(answer(all, false)).isEqualTo(Solver.Answer.UNSAT);
    assertThat(answer(all, true)).isEqualTo(Solver.Answer.SAT);
  }

  private static Solver.Answer answer(Term formula, boolean value) {
    try (Solver solver = new Solver()) {
      return solver.check(
          new SmtScript(false).require(formula, value).text(), "(check-sat)", Integer.MAX_VALUE);
    }
  }

  @Test
  void simplifyingKeepsTheValue() {
    for (int round = 0; round < 1500; round++) {
      Map<Integer, List<Term>> plain = new HashMap<>();
      Map<Term, Term> simplified = new HashMap<>();
      List<Term> roots = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        Primitive primitive = any(SIMPLIFIED);
        List<Integer> widths = widths(primitive);
        int width = widths.get(widths.size() - 1);
        List<Term> operands =
            widths.subList(0, widths.size() - 1).stream().map(w -> operand(w, plain)).toList();
        Term node = new Term(primitive, width, operands, 0, "");
        simplified.put(
            node,
            f.of(
                primitive,
                width,
                operands.stream().map(o -> simplified.getOrDefault(o, o)).toList()));
        plain.computeIfAbsent(width, unused -> new ArrayList<>()).add(node);
        roots.addAll(List.of(node, simplified.get(node), f.withProducts(simplified.get(node))));
      }
      Evaluator evaluator = new Evaluator(roots);
      for (int sample = 0; sample < 4; sample++) {
        evaluator.run(new Sample(random.nextLong()));
        for (int i = 0; i < roots.size(); i++) {
          Term wanted = roots.get(i - i % 3);
          if (evaluator.value(roots.get(i)) != evaluator.value(wanted)) {
            throw new AssertionError(
                FormulaText.lines(Map.of("plain", wanted, "simplified", roots.get(i))));
          }
        }
      }
    }
  }

  private Term operand(int width, Map<Integer, List<Term>> earlier) {
    int kind = random.nextInt(4);
    if (kind >= 2 && earlier.containsKey(width)) {
      return any(earlier.get(width));
    }
    return kind == 0
        ? f.constant(width, Sample.draw(random, width))
        : f.unknown("x" + random.nextInt(2), width);
  }

  @Test
  void whatTheSolverCannotProveIsTestedAndOnRequestExhaustively() {
    Term x = f.unknown("x", 16);
    Term root = f.verbatim(APPROXIMATE_ROOT, 16, List.of(x), Formulas.WITH_ERROR, "");
    Obligation holds =
        new Obligation(
            "a root is not negative",
            f.truth(true),
            f.not(f.of(IEEE_LESS, 1, List.of(root, f.constant(16, 0)))));
    assertThat(new Prover(VerdictStore.inMemory(), false).decide(holds).verdict())
        .isEqualTo(Verdict.TESTED);
    assertThat(new Prover(VerdictStore.inMemory(), true).decide(holds))
        .isEqualTo(new Outcome(Verdict.TESTED, "holds for all 65536 values"));
  }
}
