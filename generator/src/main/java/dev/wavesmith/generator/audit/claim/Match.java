package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Any code that a pattern matches: an unknown for each variable, and the meaning of the whole. */
final class Match {
  final State state;

  /** The variables as NIR has them, and as registers do, with junk above a narrow value. */
  final Map<String, Value> values = new LinkedHashMap<>();

  final Map<String, Value> registers = new LinkedHashMap<>();
  final State.Applied root;

  /** The operands and results of the float operations. */
  final List<Term> floats = new ArrayList<>();

  private final Wave wave;
  private final Formulas f;
  private final RuleCase rule;

  Match(Wave wave, RuleCase rule) {
    this.wave = wave;
    this.rule = rule;
    f = wave.f;
    state = new State(wave, Reading.Side.SOURCE);
    root = node(rule.rule().pattern(), rule.kind().isScalar());
  }

  /** A value is only scalar if its operands are uniform, or if it is so whatever they are. */
  private State.Applied node(Pattern.Node node, boolean isScalar) {
    Signature op = node.op();
    List<Value> operands = new ArrayList<>();
    for (int i = 0; i < node.operands().size(); i++) {
      operands.add(
          operand(node.operands().get(i), op.parameters().get(i), isScalar && !op.has("uniform")));
      if (op.parameters().get(i).isFloat()) {
        floats.add(operands.get(i).at(wave.own));
      }
    }
    State.Applied applied = state.apply(op, operands);
    if (op.width() != 0) {
      Value result = state.writtenIn(wave.active, applied.results().get(0), isScalar);
      if (op.results().get(0).isFloat()) {
        floats.add(result.at(wave.own));
      }
      if (!node.name().equals(Pattern.IGNORED)) {
        values.put(node.name(), result);
        registers.put(node.name(), MachineExecution.inRegisters(wave, result));
      }
    }
    return applied;
  }

  private Value operand(Pattern pattern, Signature.Parameter parameter, boolean isUniform) {
    if (pattern instanceof Pattern.Literal literal) {
      return Value.everywhere(f.constant(literal.width(), literal.bits()));
    } else if (pattern instanceof Pattern.Node node) {
      return state.writtenIn(wave.active, node(node, isUniform).results().get(0), isUniform);
    }
    Pattern.Leaf leaf = (Pattern.Leaf) pattern;
    String name =
        leaf.name().equals(Pattern.IGNORED) ? wave.newName(parameter.name()) : leaf.name();
    Value value = values.get(name);
    if (value == null) {
      Place place =
          leaf.place() == Place.ANY && (isUniform || parameter.place() == Place.UNIFORM)
              ? Place.UNIFORM
              : leaf.place();
      Long fixed = rule.constants().get(name);
      Value register =
          fixed != null
              ? Value.everywhere(f.constant(leaf.width(), fixed))
              : unknown(wave, name, leaf.width(), place, rule.kind().isMachine());
      value =
          register.width == leaf.width()
              ? register
              : register.map(leaf.width(), term -> f.resize(term, leaf.width()));
      registers.put(name, register);
      values.put(name, value);
    }
    return value;
  }

  /** Any value that can be in a place. The inactive bits of a lane mask are never known. */
  static Value unknown(Wave wave, String name, int width, Place place, boolean inRegisters) {
    int bits = inRegisters && place != Place.CONST ? MachineExecution.registerWidth(width) : width;
    return switch (place) {
      case CONST, SCC -> Value.everywhere(wave.f.unknown(name, bits));
      case SGPR ->
          bits == 1 ? wave.uniform(name, bits) : Value.everywhere(wave.f.unknown(name, bits));
      case UNIFORM -> wave.uniform(name, bits);
      default -> wave.unknown(name, bits);
    };
  }
}
