package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.DecisionTree;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.java.TermWriter;
import dev.wavesmith.generator.nir.Opcodes;
import dev.wavesmith.generator.nir.PatternRows;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;

/**
 * Writes the Selectors. Each rule has one method that chooses it and one that emits it, in a class
 * that all targets share; a target's own class only says which matcher each opcode has.
 */
final class SelectorWriter {
  private static final ClassName SHARED = ClassName.get(Names.MACHINE_PACKAGE, "SelectionRules");
  private static final CodeBlock NIR = CodeBlock.of("s.nir()");
  private static final CodeBlock NO_MATCH = CodeBlock.of("-1");
  private static final ParameterSpec[] PARAMETERS = {
    Methods.parameter(Names.SELECTION, "s"), Methods.parameter(Names.EMITTER, "e"), Links.TABLE
  };

  private final Opcodes opcodes;
  private final MethodPool pool;

  /** The number of each rule's call to emit it. */
  private final Map<CodeBlock, Integer> emitters = new LinkedHashMap<>();

  SelectorWriter(Opcodes opcodes) {
    this.opcodes = opcodes;
    pool =
        new MethodPool(
            TypeSpec.classBuilder(SHARED)
                .addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT)
                .addSuperinterface(Names.SELECTOR));
    Methods.addFields(pool.type(), PARAMETERS);
  }

  static String pseudoMethod(Signature pseudo) {
    return "lower_" + pseudo.id();
  }

  /** Writes the Selector of one target. */
  void write(ClassName name, TargetTables tables, Output output) {
    TypeSpec.Builder type = Methods.subclass(name, SHARED, PARAMETERS);
    Target.Selection selection = tables.target.selection();
    matcher(type, "Scalar", selection.scalar(), tables);
    matcher(type, "Vector", selection.vector(), tables);
    matcher(type, "Scc", selection.scc(), tables);
    selection.pseudo().stream()
        .collect(Collectors.groupingBy(Rule::root, LinkedHashMap::new, Collectors.toList()))
        .forEach((pseudo, rules) -> pool.override(type, pseudo(pseudo, rules, tables)));

    SortedMap<Integer, CodeBlock> scalarOperands = new TreeMap<>();
    selection
        .scalarOperands()
        .forEach(
            (op, operands) -> scalarOperands.put(opcodes.number(op), CodeBlock.of("$L", operands)));
    Methods.addSwitch(
        type, entry("scalarOperands", "op"), CodeBlock.of("op"), scalarOperands, NO_MATCH);
    output.add(name, type);
  }

  /** Writes the shared class, after the Selectors of all targets. */
  void finish(Model model, Output output) {
    TypeSpec.Builder type = pool.type();
    SortedMap<Integer, CodeBlock> calls = new TreeMap<>();
    emitters.forEach((call, number) -> calls.put(number, call));
    Methods.addSwitch(
        type,
        entry("emit", "rule", "choice"),
        CodeBlock.of("rule"),
        calls,
        CodeBlock.of("$T.OFF", Names.OPERAND));
    SortedMap<Integer, CodeBlock> modifiers = new TreeMap<>();
    model
        .modifiers()
        .forEach(
            (modifier, operation) ->
                model.operations().stream()
                    .filter(op -> op.signature().name().equals(operation))
                    .forEach(
                        op ->
                            modifiers.put(
                                opcodes.number(op.signature()),
                                CodeBlock.of("$T.$L", Names.OPERAND, Names.constant(modifier)))));
    Methods.addSwitch(
        type, entry("modifier", "op"), CodeBlock.of("op"), modifiers, CodeBlock.of("0"));
    output.add(SHARED, type);
  }

  private static MethodSpec.Builder entry(String name, String... parameters) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(int.class);
    List.of(parameters).forEach(parameter -> method.addParameter(int.class, parameter));
    return method;
  }

  private void matcher(TypeSpec.Builder type, String kind, List<Rule> rules, TargetTables tables) {
    IdentityHashMap<Rule, String> choosers = new IdentityHashMap<>();
    rules.forEach(rule -> choosers.put(rule, rule(rule, tables)));
    PatternRows.Dialect dialect =
        new PatternRows.Dialect(
            TypeName.INT,
            NIR,
            (op, value) ->
                op.has("convergent") ? CodeBlock.of("s.hasSameLanes($L, v)", value) : null,
            choosers::get,
            NO_MATCH);
    SortedMap<Integer, CodeBlock> cases =
        PatternRows.write(pool, "match" + kind, rules, opcodes, dialect);
    Methods.addSwitch(
        type, entry("match" + kind, "v"), CodeBlock.of("s.nir().op(v)"), cases, NO_MATCH);
  }

  /** Writes the rule's two methods, and returns the name of the one that chooses it. */
  private String rule(Rule rule, TargetTables tables) {
    Map<String, Boolean> variables = PatternRows.variables(rule);
    Set<String> values =
        variables.entrySet().stream()
            .filter(variable -> !variable.getValue())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());

    MachineStepWriter emitter = new MachineStepWriter(tables, values);
    PatternRows.readConstants(emitter.out(), rule, NIR);
    body(emitter, rule, tables);
    MethodSpec head = PatternRows.ruleMethod("emit_" + rule.name(), rule, TypeName.INT).build();
    // The method fetches its own operands, which keeps the switch over all rules small.
    MethodSpec.Builder emit =
        MethodSpec.methodBuilder(head.name())
            .addJavadoc(head.javadoc())
            .returns(int.class)
            .addParameter(int.class, "choice");
    for (int i = 0; i < head.parameters().size(); i++) {
      emit.addStatement("$L = s.bound(choice, $L)", head.parameters().get(i), i);
    }
    int number =
        emitters.computeIfAbsent(
            CodeBlock.of("$L(choice)", pool.add(emit.addCode(emitter.out().build()).build())),
            call -> emitters.size());

    MachineStepWriter chooser = new MachineStepWriter(tables, values);
    if (!rule.condition().is(1)) {
      PatternRows.readConstants(chooser.out(), rule, NIR);
      chooser.require(rule.condition(), NO_MATCH);
    }
    emitter.needs.forEach(chooser.out()::addStatement);
    head.parameters().forEach(value -> chooser.out().addStatement("s.bind($N)", value));
    chooser.out().addStatement("return $L", number);
    return pool.add(
        PatternRows.ruleMethod("choose_" + rule.name(), rule, TypeName.INT)
            .addCode(chooser.out().build())
            .build());
  }

  private static void body(MachineStepWriter writer, Rule rule, TargetTables tables) {
    writer.out().addStatement("e.madeBy($L)", tables.origin(Catalog.key(rule)));
    writer.steps(rule.body());
    if (rule.root().width() == 0) {
      writer.out().addStatement("return $T.OFF", Names.OPERAND);
    }
  }

  /** A pseudo-instruction is lowered as it is emitted, so its rules test operands and not NIR. */
  private MethodSpec pseudo(Signature pseudo, List<Rule> rules, TargetTables tables) {
    MethodSpec.Builder method = MethodSpec.methodBuilder(pseudoMethod(pseudo)).returns(int.class);
    for (int i = 0; i < pseudo.parameters().size(); i++) {
      method.addParameter(
          pseudo.parameters().get(i).isConstant() ? long.class : int.class, "v" + i);
    }
    CodeBlock.Builder code =
        CodeBlock.builder().addStatement("int result").addStatement("int user = e.origin()");
    List<DecisionTree.Row> rows = new ArrayList<>();
    rules.forEach(rule -> rows.add(pseudoRow(rule, tables)));
    DecisionTree.write(code, rows);
    code.addStatement("throw new IllegalStateException($S)", "no rule lowers " + pseudo);
    return method.addCode(code.build()).build();
  }

  private DecisionTree.Row pseudoRow(Rule rule, TargetTables tables) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder("try_" + rule.name())
            .addJavadoc("$L.\n", Names.comment(rule.span()))
            .returns(int.class);
    List<DecisionTree.Test> tests = new ArrayList<>();
    Map<String, String> bound = new LinkedHashMap<>();
    for (int i = 0; i < rule.pattern().operands().size(); i++) {
      Pattern operand = rule.pattern().operands().get(i);
      if (operand instanceof Pattern.Literal literal) {
        tests.add(
            DecisionTree.Test.that(
                CodeBlock.of("v$L == $L", i, TermWriter.literal(literal.bits())), null));
      } else if (operand instanceof Pattern.Leaf leaf) {
        if (leaf.place() == Place.SGPR || leaf.place() == Place.VGPR) {
          tests.add(
              DecisionTree.Test.that(
                  CodeBlock.of(
                      "$Le.isScalarOperand(v$L)", leaf.place() == Place.SGPR ? "" : "!", i),
                  null));
        }
        if (bound.containsKey(leaf.name())) {
          tests.add(
              DecisionTree.Test.that(CodeBlock.of("$L == v$L", bound.get(leaf.name()), i), null));
        } else if (!leaf.name().equals(Pattern.IGNORED)) {
          bound.put(leaf.name(), "v" + i);
          method.addParameter(
              leaf.isConstant() ? long.class : int.class, Names.variable(leaf.name()));
        }
      }
    }
    MachineStepWriter writer = new MachineStepWriter(tables, Set.of());
    writer.require(rule.condition(), NO_MATCH);
    body(writer, rule, tables);
    String methodName = pool.add(method.addCode(writer.out().build()).build());
    CodeBlock action =
        CodeBlock.builder()
            .beginControlFlow(
                "if ((result = $L($L)) != $L)",
                methodName,
                String.join(", ", bound.values()),
                NO_MATCH)
            .addStatement("e.madeBy(user)")
            .addStatement("return result")
            .endControlFlow()
            .build();
    return new DecisionTree.Row(tests, action);
  }
}
