package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the rules that differ from a given one in one operand, constant or opcode. */
final class Mutants {
  /** What a mutant changes. */
  enum Change {
    OPERAND,
    CONSTANT,
    OPCODE
  }

  private final List<Signature> callees = new ArrayList<>();

  Mutants(Model model, Target target) {
    model.operations().stream()
        .filter(op -> op.meaning() != null)
        .forEach(op -> callees.add(op.signature()));
    target.instructions().stream()
        .filter(i -> i.meaning() != null)
        .forEach(i -> callees.add(i.signature()));
    callees.addAll(target.llvm().meanings().keySet());
  }

  List<Rule> of(Rule rule, Change change) {
    return inList(rule.body(), step -> step(step, change)).stream()
        .map(
            body ->
                new Rule(
                    rule.name(),
                    rule.doc(),
                    rule.span(),
                    rule.orders(),
                    rule.condition(),
                    rule.assumptions(),
                    body,
                    rule.contract()))
        .toList();
  }

  /** Each list in which one element has been replaced by one of its variants. */
  private static <T> List<List<T>> inList(List<T> list, Function<T, Stream<T>> variants) {
    List<List<T>> lists = new ArrayList<>();
    for (int i = 0; i < list.size(); i++) {
      for (T variant : variants.apply(list.get(i)).toList()) {
        List<T> changed = new ArrayList<>(list);
        changed.set(i, variant);
        lists.add(changed);
      }
    }
    return lists;
  }

  private Stream<Step> step(Step step, Change change) {
    if (step instanceof Step.Return result) {
      return code(result.value(), change).map(Step.Return::new);
    } else if (step instanceof Step.Let let) {
      return code(let.value(), change).map(value -> new Step.Let(let.variables(), value));
    } else if (step instanceof Step.Perform perform) {
      return code(perform.call(), change).map(call -> new Step.Perform((Code.Call) call));
    }
    return Stream.empty();
  }

  private Stream<Code> code(Code code, Change change) {
    if (code instanceof Code.Static known && change == Change.CONSTANT) {
      int width = known.width();
      return IntStream.of(0, width / 2, width - 1)
          .distinct()
          .mapToObj(
              bit ->
                  new Code.Static(
                      new Term(
                          Primitive.XOR,
                          width,
                          List.of(known.term(), Term.constant(width, 1L << bit)),
                          0,
                          "")));
    } else if (code instanceof Code.Call call) {
      return Stream.concat(
          call(call, change),
          inList(call.arguments(), argument -> code(argument, change)).stream()
              .map(arguments -> new Code.Call(call.callee(), arguments, call.place())));
    } else if (code instanceof Code.Tuple tuple) {
      return inList(tuple.parts(), part -> code(part, change)).stream()
          .map(parts -> new Code.Tuple(parts, tuple.width()));
    } else if (code instanceof Code.Choice choice) {
      return inList(List.of(choice.ifTrue(), choice.ifFalse()), part -> code(part, change)).stream()
          .map(parts -> new Code.Choice(choice.condition(), parts.get(0), parts.get(1)));
    }
    return Stream.empty();
  }

  private Stream<Code> call(Code.Call call, Change change) {
    Signature callee = call.callee();
    if (change == Change.OPCODE) {
      return callees.stream()
          .filter(other -> !other.equals(callee) && shape(other).equals(shape(callee)))
          .map(other -> new Code.Call(other, call.arguments(), call.place()));
    }
    List<Code> exchanged = new ArrayList<>();
    for (int i = 0; change == Change.OPERAND && i + 1 < call.arguments().size(); i++) {
      if (shape(callee.parameters().get(i)).equals(shape(callee.parameters().get(i + 1)))) {
        List<Code> arguments = new ArrayList<>(call.arguments());
        Collections.swap(arguments, i, i + 1);
        exchanged.add(new Code.Call(callee, arguments, call.place()));
      }
    }
    return exchanged.stream();
  }

  private static List<Object> shape(Signature callee) {
    return List.of(
        callee.kind(),
        callee.parameters().stream().map(Mutants::shape).toList(),
        callee.results().stream().map(Mutants::shape).toList());
  }

  private static List<Object> shape(Signature.Parameter parameter) {
    return List.of(parameter.width(), parameter.place());
  }
}
