package dev.wavesmith.generator.audit.claim;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs code that emits instructions. A value is whole registers, a lane mask or a condition. */
final class MachineExecution extends Execution {
  private static final int DWORD = Integer.SIZE;

  /** Every condition that has been in SCC, and the one that is there now. */
  private final Set<Value> conditions = new HashSet<>();

  private @Nullable Value scc;

  MachineExecution(Wave wave, Choices choices, Map<String, Value> variables) {
    super(wave, choices, variables);
  }

  /** The bits of the registers that hold a value. */
  static int registerWidth(int width) {
    return width == 1 ? 1 : (width + DWORD - 1) / DWORD * DWORD;
  }

  /** The value as an operand or result of some width sees it. */
  Value as(int width, Value value) {
    if (width == 1 && value.width != 1) {
      return wave.mask(scalar(value).at(wave.own));
    } else if (width != 1 && value.width == 1) {
      return Value.everywhere(wave.word(value));
    }
    return width == value.width ? value : value.map(width, term -> f.resize(term, width));
  }

  void requireInScc(Value condition, String reader) {
    state.require("SCC still holds its condition for " + reader, f.truth(condition == scc));
  }

  @Override
  Value special(Code code) {
    if (code instanceof Code.Static constant) {
      return Value.everywhere(signExtended(known(constant.term())));
    } else if (code instanceof Code.Part part) {
      return part(value(part.whole()), known(part.firstDword()), registerWidth(part.width()));
    } else if (code instanceof Code.Tuple tuple) {
      return tuple(tuple.parts().stream().map(this::value).toList(), tuple.width());
    }
    return Value.everywhere(
        code instanceof Code.Exec ? wave.word(state.active) : f.constant(code.width(), 0));
  }

  private Term signExtended(Term constant) {
    int width = registerWidth(constant.width());
    return width == constant.width()
        ? constant
        : f.of(Primitive.SIGN_EXTEND, width, List.of(constant));
  }

  private Value part(Value whole, Term first, int width) {
    int last = (whole.width - width) / DWORD;
    state.require(
        "a part lies inside its registers", f.less(first, f.constant(first.width(), last + 1L)));
    return whole.map(
        width,
        term ->
            f.byDword(
                width,
                i -> {
                  Term dword = f.dword(term, i);
                  for (int start = 1; start <= last; start++) {
                    dword =
                        f.select(
                            f.equal(first, f.constant(first.width(), start)),
                            f.dword(term, start + i),
                            dword);
                  }
                  return dword;
                }));
  }

  /** Whatever the parts do not fill is junk. */
  private Value tuple(List<Value> given, int width) {
    List<Value> parts = new ArrayList<>(given);
    int missing = width - given.stream().mapToInt(part -> part.width).sum();
    if (missing > 0) {
      parts.add(wave.unknown(wave.newName("other registers"), missing));
    }
    return new Value(
        width,
        parts.stream().allMatch(part -> part.isUniform),
        lane -> {
          List<Term> dwords = new ArrayList<>();
          for (Value part : parts) {
            for (int i = 0; i < part.width / DWORD; i++) {
              dwords.add(f.dword(part.at(lane), i));
            }
          }
          return f.byDword(width, dwords::get);
        });
  }

  /** The emitter moves a value to a scalar register by reading its first active lane. */
  private Value scalar(Value value) {
    if (value.isUniform) {
      return Value.everywhere(value.at(wave.own));
    }
    Term first = wave.lane(0);
    for (int i = wave.size - 1; i >= 0; i--) {
      first = f.select(state.active.at(wave.lane(i)), wave.lane(i), first);
    }
    return Value.everywhere(value.at(first));
  }

  @Override
  List<Value> call(Code.Call call) {
    Signature callee = call.callee();
    boolean isPseudo = callee.kind() == Signature.Kind.PSEUDO;
    List<Value> arguments = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Signature.Parameter parameter = callee.parameters().get(i);
      Value value = value(call.arguments().get(i));
      if (parameter.place() == Place.SCC) {
        // The selector computes a matched condition into SCC where it is used.
        arguments.add(conditions.contains(value) ? value : intoScc(scalar(value)));
      } else {
        Value operand = as(parameter.width(), value);
        arguments.add(
            isPseudo || isByLane(callee, callee.results().size() + i, parameter)
                ? operand
                : scalar(operand));
      }
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (callee.parameters().get(i).place() == Place.SCC) {
        requireInScc(arguments.get(i), callee.name());
      }
    }
    Value lanes = state.active;
    List<Value> results = new ArrayList<>();
    for (Value result : state.apply(callee, arguments).results()) {
      boolean isSome = callee.results().get(results.size()).place() == Place.SOME;
      results.add(
          isPseudo
              ? inRegisters(wave, state.writtenIn(lanes, result, false))
              : place(
                  callee,
                  results.size(),
                  isSome ? written(callee, arguments, result) : result,
                  lanes));
    }
    if (isPseudo) {
      // Its own rules may write SCC.
      scc = null;
    }
    return results;
  }

  /** A result that has a register only for each channel; there is junk in place of the others. */
  private Value written(Signature callee, List<Value> arguments, Value result) {
    Value channels = requireNonNull(State.named(callee, arguments).get(InstructionInfo.CHANNELS));
    Term count = f.of(Primitive.COUNT_ONES, DWORD, List.of(channels.at(wave.own)));
    Term junk = f.unknown(wave.newName("unwritten"), DWORD);
    return result.map(
        result.width,
        term ->
            f.byDword(
                result.width,
                i -> f.select(f.less(f.constant(DWORD, i), count), f.dword(term, i), junk)));
  }

  private boolean isByLane(Signature callee, int operand, Signature.Parameter parameter) {
    return parameter.place() == Place.MASK
        || wave.library.instruction(callee).takesVgpr().get(operand);
  }

  private Value intoScc(Value condition) {
    conditions.add(condition);
    scc = condition;
    return condition;
  }

  private Value place(Signature callee, int index, Value result, Value lanes) {
    Signature.Parameter declared = callee.results().get(index);
    if (isByLane(callee, index, declared)) {
      boolean inAllLanes = wave.library.instruction(callee).ignoresExec();
      return inRegisters(wave, inAllLanes ? result : state.writtenIn(lanes, result, false));
    }
    Value scalar = Value.everywhere(result.at(wave.own));
    if (declared.place() == Place.EXEC) {
      state.active = as(1, scalar);
    }
    return declared.place() == Place.SCC ? intoScc(scalar) : inRegisters(wave, scalar);
  }

  /** Puts junk above a narrow result. */
  static Value inRegisters(Wave wave, Value result) {
    int width = registerWidth(result.width);
    if (width == result.width) {
      return result;
    }
    Value junk = wave.unknown(wave.newName("high bits"), width - result.width);
    return new Value(width, false, lane -> wave.f.join(result.at(lane), junk.at(lane)));
  }

  @Override
  void special(Step step) {
    Step.Write write = (Step.Write) step;
    Value result = call(write.instruction()).get(0);
    if (write.destination() instanceof Code.Variable variable) {
      variables.put(variable.name(), as(registerWidth(variable.width()), result));
    } else if (write.destination() instanceof Code.Exec) {
      state.active = as(1, result);
    } else {
      throw new NoFormula("it writes a part of a variable");
    }
  }
}
