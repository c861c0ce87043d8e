package dev.wavesmith.generator.nir;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.generator.java.DecisionTree;
import dev.wavesmith.generator.java.DecisionTree.Row;
import dev.wavesmith.generator.java.DecisionTree.Test;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.TermWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a method for each opcode that matches rules against the NIR value {@code v}. The variable
 * {@code v10} is operand 0 of its operand 1.
 */
public final class PatternRows {
  private static final String ROOT = "v";
  private static final int ROWS_PER_METHOD = 48;

  /**
   * What differs between the kinds of matcher.
   *
   * @param nir the expression for the Nir
   * @param lookThrough a further test for an inner operation, given its variable; or null
   * @param fire the call that tries a rule, given the values of its variables
   * @param noMatch what that call, and the matcher, give when the rule does not fire
   */
  public record Dialect(
      TypeName result,
      CodeBlock nir,
      BiFunction<Signature, String, @Nullable CodeBlock> lookThrough,
      Function<Rule, String> fire,
      CodeBlock noMatch) {}

  private final Dialect dialect;
  private final Rule rule;
  private final List<Test> tests = new ArrayList<>();
  private final List<Test> lastTests = new ArrayList<>();
  private final Map<String, String> bound = new LinkedHashMap<>();

  private PatternRows(Dialect dialect, Rule rule) {
    this.dialect = dialect;
    this.rule = rule;
  }

  /** The variables of a rule's pattern, and whether each is a constant. */
  public static Map<String, Boolean> variables(Rule rule) {
    Map<String, Boolean> variables = new LinkedHashMap<>();
    rule.pattern()
        .forEachPart(
            part -> {
              if (part instanceof Pattern.Leaf leaf) {
                variables.merge(leaf.name(), leaf.isConstant(), Boolean::logicalOr);
              } else if (part instanceof Pattern.Node node) {
                variables.putIfAbsent(node.name(), false);
              }
            });
    variables.remove(Pattern.IGNORED);
    return variables;
  }

  /** Adds the matchers to a class, and returns the call of each by its opcode. */
  public static SortedMap<Integer, CodeBlock> write(
      MethodPool pool, String prefix, List<Rule> rules, Opcodes opcodes, Dialect dialect) {
    Map<Signature, List<Row>> rows = new LinkedHashMap<>();
    for (Rule rule : rules) {
      rule.orders()
          .forEach(
              order ->
                  rows.computeIfAbsent(rule.root(), root -> new ArrayList<>())
                      .add(new PatternRows(dialect, rule).row(order)));
    }
    SortedMap<Integer, CodeBlock> calls = new TreeMap<>();
    rows.forEach(
        (root, own) -> {
          // The later rows are written first, since the earlier ones go on to them.
          CodeBlock rest = dialect.noMatch();
          for (int from = (own.size() - 1) / ROWS_PER_METHOD * ROWS_PER_METHOD;
              from >= 0;
              from -= ROWS_PER_METHOD) {
            CodeBlock.Builder code =
                CodeBlock.builder().addStatement("$T nir = $L", Names.NIR, dialect.nir());
            code.addStatement("$T result", dialect.result()).add(operands(root, ROOT));
            DecisionTree.write(
                code, own.subList(from, Math.min(from + ROWS_PER_METHOD, own.size())));
            MethodSpec method =
                MethodSpec.methodBuilder(prefix + "_" + root.id())
                    .returns(dialect.result())
                    .addParameter(int.class, ROOT)
                    .addCode(code.addStatement("return $L", rest).build())
                    .build();
            rest = CodeBlock.of("$L(v)", pool.add(method));
          }
          calls.put(opcodes.number(root), rest);
        });
    return calls;
  }

  private static CodeBlock operands(Signature op, String value) {
    CodeBlock.Builder code = CodeBlock.builder();
    for (int i = 0; i < op.parameters().size(); i++) {
      code.addStatement("int $L = nir.operand($L, $L)", variable(value, i), value, i);
    }
    return code.build();
  }

  private static String variable(String value, int operand) {
    return value + Integer.toHexString(operand);
  }

  private Row row(Pattern.Node pattern) {
    node(pattern, ROOT, null);
    // These may name values from any part of the pattern, so they wait for its last opcode test.
    CodeBlock lastSubject = tests.isEmpty() ? null : tests.get(tests.size() - 1).subject();
    lastTests.forEach(test -> tests.add(Test.that(test.subject(), lastSubject)));
    String arguments =
        String.join(", ", variables(rule).keySet().stream().map(bound::get).toList());
    CodeBlock action =
        CodeBlock.builder()
            .beginControlFlow(
                "if ((result = $L($L)) != $L)",
                dialect.fire().apply(rule),
                arguments,
                dialect.noMatch())
            .addStatement("return result")
            .endControlFlow()
            .build();
    return new Row(tests, action);
  }

  private void node(Pattern.Node node, String value, @Nullable CodeBlock tested) {
    bind(node.name(), value);
    if (rule.assumptions() != 0 && node.op().usesFloats()) {
      lastTests.add(
          Test.that(
              CodeBlock.of("(nir.forbidden($L) & $L) == 0", value, rule.assumptions()), null));
    }
    for (int i = 0; i < node.operands().size(); i++) {
      operand(
          node.operands().get(i),
          variable(value, i),
          tested,
          node.op().parameters().get(i).isConstant());
    }
  }

  private void operand(
      Pattern pattern, String value, @Nullable CodeBlock parent, boolean isAlwaysConstant) {
    CodeBlock opcode = CodeBlock.of("nir.op($L)", value);
    if (pattern instanceof Pattern.Node inner) {
      tests.add(
          new Test(opcode, Opcodes.constant(inner.op()), parent, operands(inner.op(), value)));
      CodeBlock allowed = dialect.lookThrough().apply(inner.op(), value);
      if (allowed != null) {
        lastTests.add(Test.that(allowed, null));
      }
      node(inner, value, opcode);
      return;
    }
    if (pattern.isConstant() && !isAlwaysConstant) {
      tests.add(new Test(opcode, CodeBlock.of("$T.CONST", Names.NIR), parent, CodeBlock.of("")));
    }
    if (pattern instanceof Pattern.Literal literal) {
      tests.add(
          Test.that(
              CodeBlock.of("nir.bits($L) == $L", value, TermWriter.literal(literal.bits())),
              isAlwaysConstant ? parent : opcode));
    } else if (pattern instanceof Pattern.Leaf leaf) {
      bind(leaf.name(), value);
      if (leaf.place() != Place.ANY && leaf.place() != Place.CONST) {
        String question =
            leaf.place() == Place.UNIFORM
                ? "s.isUniform"
                : leaf.place() == Place.SGPR ? "s.isScalar" : "!s.isScalar";
        lastTests.add(Test.that(CodeBlock.of("$L($L)", question, value), null));
      }
    }
  }

  private void bind(String name, String value) {
    String earlier = name.equals(Pattern.IGNORED) ? null : bound.putIfAbsent(name, value);
    if (earlier != null) {
      lastTests.add(Test.that(CodeBlock.of("$L == $L", earlier, value), null));
    }
  }

  /** A method for a rule, with a NIR value for each variable; a constant's ends in "value". */
  public static MethodSpec.Builder ruleMethod(String name, Rule rule, TypeName result) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addJavadoc("$L, $L.\n", Names.comment(rule.name()), Names.comment(rule.span()))
            .returns(result);
    variables(rule)
        .forEach(
            (variable, isConstant) ->
                method.addParameter(
                    int.class, Names.variable(variable) + (isConstant ? "value" : "")));
    return method;
  }

  /** Declares the bits of each constant variable, inside a {@link #ruleMethod}. */
  public static void readConstants(CodeBlock.Builder code, Rule rule, CodeBlock nir) {
    variables(rule)
        .forEach(
            (variable, isConstant) -> {
              if (isConstant) {
                code.addStatement("long $1L = $2L.bits($1Lvalue)", Names.variable(variable), nir);
              }
            });
  }
}
