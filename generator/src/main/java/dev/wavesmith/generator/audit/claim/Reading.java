package dev.wavesmith.generator.audit.claim;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import dev.wavesmith.generator.audit.formula.Primitives;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads formulas of the definitions in one lane, with values in place of their operands. */
final class Reading {
  private static final String SPACES = "Space";

  /** Who decides what a formula leaves open. */
  enum Side {
    /** What a rule matches: an undefined value is whatever suits the rule. */
    SOURCE,
    /** What a rule builds: an undefined value is anything. */
    RESULT,
    /** A specification: approximations have no error. */
    SPECIFICATION
  }

  /**
   * One use of a definition.
   *
   * @param name unlike that of any other use
   */
  record Use(String name, Side side, Map<String, Value> operands, Value active, Memory memory) {}

  /** The loads that the formulas have made. */
  final List<Memory.Access> loads = new ArrayList<>();

  private final Wave wave;
  private final Formulas f;
  private final Use use;
  private final Term lane;
  private final Map<Term, Term> done = new HashMap<>();

  Reading(Wave wave, Use use, Term lane) {
    this.wave = wave;
    this.use = use;
    this.lane = lane;
    f = wave.f;
  }

  /** A reading in which some nodes have been given values. */
  Reading with(Map<Term, Term> values) {
    Reading inner = new Reading(wave, use, lane);
    inner.done.putAll(done);
    inner.done.putAll(values);
    return inner;
  }

  Term read(Term term) {
    Term result = done.get(term);
    if (result == null) {
      result = translate(term);
      done.put(term, result);
    }
    return result;
  }

  /** Where the formula's value is `undefined` as a whole. */
  Term isUndefined(Term term) {
    return term.primitive() == Primitive.SELECT
        ? f.select(
            read(term.argument(0)), isUndefined(term.argument(1)), isUndefined(term.argument(2)))
        : f.truth(term.primitive() == Primitive.UNDEFINED);
  }

  private Term translate(Term term) {
    int width = term.width();
    return switch (term.primitive()) {
      case CONSTANT -> f.constant(width, term.value());
      case UNDEFINED -> wave.unknown(use.name() + " undefined" + done.size(), width).at(lane);
      case INPUT -> input(term, lane);
      case QUERY -> wave.query(term, term.arguments().isEmpty() ? null : operand(term.argument(0)));
      case LANE_ID -> f.resize(lane, width);
      case EXEC -> wave.word(use.active());
      case NEXT_PC -> f.unknown(use.name() + " next_pc", width);
      case LANE -> input(term.argument(0), f.resize(read(term.argument(1)), lane.width()));
      case SELECT -> select(term);
      case FOLD -> fold(term);
      case LOAD -> load(term);
      case TEXELS ->
          f.unknown(
              texelFunction(term.name(), term.value(), term.arguments().size()),
              width,
              term.arguments().stream().map(this::read).toArray(Term[]::new));
      case VARIABLE -> throw new NoFormula("this fold is not a plain reduction");
      default -> {
        List<Term> arguments = new ArrayList<>();
        for (Term argument : term.arguments()) {
          arguments.add(read(argument));
        }
        yield Primitives.isApproximation(term.primitive())
            ? f.verbatim(
                term.primitive(),
                width,
                arguments,
                use.side() == Side.SPECIFICATION ? 0 : Formulas.WITH_ERROR,
                "")
            : f.of(term.primitive(), width, arguments);
      }
    };
  }

  /** A proof knows of the texture unit only that equal operands give equal results. */
  static String texelFunction(String name, long part, int dwords) {
    return name + "/" + dwords + "." + part;
  }

  private Value operand(Term input) {
    return requireNonNull(use.operands().get(input.name()), input.name());
  }

  private Term input(Term input, Term where) {
    Term value = operand(input).at(where);
    return value.width() > Long.SIZE
        ? f.dword(value, (int) input.value())
        : f.resize(value, input.width());
  }

  private Term select(Term term) {
    Term ifTrue = term.argument(1);
    Term ifFalse = term.argument(2);
    // The other branch is one of the values that an undefined one may have.
    if (use.side() == Side.SOURCE && ifFalse.primitive() == Primitive.UNDEFINED) {
      return read(ifTrue);
    } else if (use.side() == Side.SOURCE && ifTrue.primitive() == Primitive.UNDEFINED) {
      return read(ifFalse);
    }
    Term condition = read(term.argument(0));
    return condition.isConstant()
        ? read(condition.is(1) ? ifTrue : ifFalse)
        : f.select(condition, read(ifTrue), read(ifFalse));
  }

  private Term fold(Term fold) {
    Term total = read(fold.argument(2));
    for (int i = 0; i < wave.size; i++) {
      total =
          with(Map.of(fold.argument(0), f.constant(Integer.SIZE, i), fold.argument(1), total))
              .read(fold.argument(3));
    }
    return total;
  }

  private Term load(Term load) {
    String space = space(load.argument(0));
    Term address = read(load.argument(1));
    Term guard = read(load.argument(2));
    Term value = use.memory().load(f, space, address, load.width());
    loads.add(new Memory.Access(guard, space, address, value, (int) load.argument(3).value()));
    return f.select(guard, value, f.constant(load.width(), 0));
  }

  Memory.Access store(Meaning.Effect store) {
    List<Term> parts = store.arguments();
    return new Memory.Access(
        read(store.guard()),
        space(parts.get(0)),
        read(parts.get(1)),
        read(parts.get(2)),
        (int) parts.get(3).value());
  }

  private String space(Term written) {
    Term space = read(written);
    List<String> names = wave.library.enumerations.getOrDefault(SPACES, List.of());
    if (!space.isConstant() || space.value() >= names.size()) {
      throw new NoFormula("an access does not name one member of " + SPACES);
    }
    return names.get((int) space.value());
  }
}
