package dev.wavesmith.generator.nir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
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

  private final Opcodes opcodes;
  private final Output output;

  public RewriterWriter(Opcodes opcodes, Output output) {
    this.opcodes = opcodes;
    this.output = output;
  }

  /** Writes a Rewriter, which also holds the given functions. */
  public void writeRewriter(ClassName name, List<Rule> rules, List<Model.Routine> functions) {
    Set<String> ownFunctions =
        functions.stream().map(function -> function.signature().name()).collect(Collectors.toSet());
    TypeSpec.Builder type = matcherClass(name).addSuperinterface(Names.REWRITER);
    CodeBlock noMatch = CodeBlock.of("$T.NO_MATCH", Names.BUILDER);
    RuleMethods bodies = new RuleMethods(type, "try", TypeName.INT);
    IdentityHashMap<Rule, String> methods = new IdentityHashMap<>();
    for (Rule rule : rules) {

      NirStepWriter writer = start(rule, ownFunctions, noMatch);
      writer.out().addStatement("b.retract()");
      writer.body(rule.body(), rule.root());
      methods.put(rule, bodies.name(rule, bodies.add(rule, writer.out().build())));
    }
    functions.forEach(function -> type.addMethod(NirStepWriter.function(function, ownFunctions)));
    MethodSpec.Builder entry = MethodSpec.methodBuilder("rewrite").addAnnotation(Override.class);
    finish(
        name,
        type,
        entry,
        rules,
        new PatternRows.Dialect(
            TypeName.INT, NIR, RewriterWriter::mayLookThrough, methods::get, noMatch));
  }

  /** Writes a class whose method {@code of} gives a fact about a value, or all ones. */
  public void writeFacts(ClassName name, List<Rule> rules) {
    TypeSpec.Builder type = matcherClass(name);
    CodeBlock unknown = CodeBlock.of("-1L");
    RuleMethods bodies = new RuleMethods(type, "try", TypeName.LONG);
    IdentityHashMap<Rule, String> methods = new IdentityHashMap<>();
    for (Rule rule : rules) {

      NirStepWriter writer = start(rule, Set.of(), unknown);
      Code.Static fact = (Code.Static) ((Step.Return) rule.body().get(0)).value();
      writer.out().addStatement("return $L", writer.known(fact.term()));
      methods.put(rule, bodies.name(rule, bodies.add(rule, writer.out().build())));
    }
    finish(
        name,
        type,
        MethodSpec.methodBuilder("of"),
        rules,
        new PatternRows.Dialect(TypeName.LONG, NIR, (op, value) -> null, methods::get, unknown));
  }

  private static TypeSpec.Builder matcherClass(ClassName name) {
    TypeSpec.Builder type = TypeSpec.classBuilder(name).addModifiers(Modifier.FINAL);
    Methods.addFields(type, Methods.parameter(Names.NIR_BUILDER, "b"));
    return type;
  }

  private static NirStepWriter start(Rule rule, Set<String> ownFunctions, CodeBlock noMatch) {
    NirStepWriter writer = new NirStepWriter(ownFunctions);
    PatternRows.readConstants(writer.out(), rule, NIR);
    writer.require(rule.condition(), noMatch);
    writer.out().addStatement("b.fired($S)", rule.name());
    return writer;
  }

  private void finish(
      ClassName name,
      TypeSpec.Builder type,
      MethodSpec.Builder entry,
      List<Rule> rules,
      PatternRows.Dialect dialect) {
    entry.addModifiers(Modifier.PUBLIC).returns(dialect.result()).addParameter(int.class, "v");
    Methods.addSwitch(
        type,
        entry,
        CodeBlock.of("b.nir().op(v)"),
        PatternRows.write(type, "match", rules, opcodes, dialect),
        dialect.noMatch());
    output.add(name, type);
  }

  /** What a rule builds gets the root's float flags, so an inner operation must be no stricter. */
  private static @Nullable CodeBlock mayLookThrough(Signature op, String value) {
    return op.usesFloats()
        ? CodeBlock.of("(nir.forbidden($L) & ~b.forbidden()) == 0", value)
        : null;
  }
}
