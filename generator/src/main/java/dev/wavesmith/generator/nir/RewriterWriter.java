package dev.wavesmith.generator.nir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the matchers that run while NIR is built: rewrites, lowerings and facts. */
public final class RewriterWriter {
  private static final CodeBlock NIR = CodeBlock.of("b.nir()");

  private static final ParameterSpec BUILDER = Methods.parameter(Names.NIR_BUILDER, "b");

  private final Opcodes opcodes;
  private final Output output;

  public RewriterWriter(Opcodes opcodes, Output output) {
    this.opcodes = opcodes;
    this.output = output;
  }

  /** Writes the Rewriter of the rules that all processors share. */
  void writeRewrites(ClassName name, List<Rule> rules) {
    MethodPool pool = matcherClass(name);
    addRewrite(pool.type().addSuperinterface(Names.REWRITER), pool, rules, Set.of());
    output.add(name, pool.type());
  }

  /** Starts the class that the lowerings of all targets extend. */
  public static MethodPool startLowerings(ClassName name) {
    MethodPool pool = matcherClass(name);
    pool.type().addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT).addSuperinterface(Names.REWRITER);
    return pool;
  }

  /** Writes a target's Rewriter, which picks its rules and functions from the shared class. */
  public void writeLowerings(ClassName name, ClassName shared, MethodPool pool, Target target) {
    TypeSpec.Builder type = Methods.subclass(name, shared, BUILDER);
    Set<String> ownFunctions =
        target.functions().stream()
            .map(function -> function.signature().name())
            .collect(Collectors.toSet());
    target
        .functions()
        .forEach(
            function ->
                pool.override(type, NirStepWriter.function(function, ownFunctions).build()));
    addRewrite(type, pool, target.lowerings(), ownFunctions);
    output.add(name, type);
  }

  private void addRewrite(
      TypeSpec.Builder type, MethodPool pool, List<Rule> rules, Set<String> ownFunctions) {
    CodeBlock noMatch = CodeBlock.of("$T.NO_MATCH", Names.BUILDER);
    IdentityHashMap<Rule, String> methods = new IdentityHashMap<>();
    for (Rule rule : rules) {
      NirStepWriter writer = start(rule, ownFunctions, noMatch);
      writer.out().addStatement("b.retract()");
      writer.body(rule.body(), rule.root());
      methods.put(rule, add(pool, rule, TypeName.INT, writer));
    }
    addEntry(
        type,
        pool,
        MethodSpec.methodBuilder("rewrite").addAnnotation(Override.class),
        rules,
        new PatternRows.Dialect(
            TypeName.INT, NIR, RewriterWriter::mayLookThrough, methods::get, noMatch));
  }

  /** Writes a class whose method {@code of} gives a fact about a value, or all ones. */
  void writeFacts(ClassName name, List<Rule> rules) {
    MethodPool pool = matcherClass(name);
    CodeBlock unknown = CodeBlock.of("-1L");
    IdentityHashMap<Rule, String> methods = new IdentityHashMap<>();
    for (Rule rule : rules) {
      NirStepWriter writer = start(rule, Set.of(), unknown);
      Code.Static fact = (Code.Static) ((Step.Return) rule.body().get(0)).value();
      writer.out().addStatement("return $L", writer.known(fact.term()));
      methods.put(rule, add(pool, rule, TypeName.LONG, writer));
    }
    addEntry(
        pool.type(),
        pool,
        MethodSpec.methodBuilder("of"),
        rules,
        new PatternRows.Dialect(TypeName.LONG, NIR, (op, value) -> null, methods::get, unknown));
    output.add(name, pool.type());
  }

  private static String add(MethodPool pool, Rule rule, TypeName result, NirStepWriter body) {
    return pool.add(
        PatternRows.ruleMethod("try_" + rule.name(), rule, result)
            .addCode(body.out().build())
            .build());
  }

  private static MethodPool matcherClass(ClassName name) {
    TypeSpec.Builder type = TypeSpec.classBuilder(name);
    Methods.addFields(type, BUILDER);
    return new MethodPool(type);
  }

  private static NirStepWriter start(Rule rule, Set<String> ownFunctions, CodeBlock noMatch) {
    NirStepWriter writer = new NirStepWriter(ownFunctions);
    PatternRows.readConstants(writer.out(), rule, NIR);
    writer.require(rule.condition(), noMatch);
    writer.out().addStatement("b.fired($S)", rule.name());
    return writer;
  }

  private void addEntry(
      TypeSpec.Builder type,
      MethodPool pool,
      MethodSpec.Builder entry,
      List<Rule> rules,
      PatternRows.Dialect dialect) {
    entry.addModifiers(Modifier.PUBLIC).returns(dialect.result()).addParameter(int.class, "v");
    Methods.addSwitch(
        type,
        entry,
        CodeBlock.of("b.nir().op(v)"),
        PatternRows.write(pool, "match", rules, opcodes, dialect),
        dialect.noMatch());
  }

  /** What a rule builds gets the root's float flags, so an inner operation must be no stricter. */
  private static @Nullable CodeBlock mayLookThrough(Signature op, String value) {
    return op.usesFloats()
        ? CodeBlock.of("(nir.forbidden($L) & ~b.forbidden()) == 0", value)
        : null;
  }
}
