package dev.wavesmith.generator.llvm;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Llvm;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.nir.Opcodes;
import dev.wavesmith.generator.nir.PatternRows;
import java.util.IdentityHashMap;
import javax.lang.model.element.Modifier;

/**
 * Writes the LlvmSelectors. The rules are in a class that all targets share; a target's own class
 * only says which matcher each opcode has.
 */
public final class LlvmWriter {
  public static final ClassName SELECTOR = Names.core("llvm", "LlvmSelector");
  public static final ParameterSpec EMITTER =
      Methods.parameter(Names.core("llvm", "LlvmEmitter"), "s");

  private static final ClassName SHARED = ClassName.get(Names.MACHINE_PACKAGE, "LlvmRules");
  private static final CodeBlock NIR = CodeBlock.of("s.nir()");
  private static final CodeBlock NO_MATCH = CodeBlock.of("NO_MATCH");

  private final Opcodes opcodes;
  private final Output output;
  private final MethodPool pool =
      new MethodPool(
          TypeSpec.classBuilder(SHARED)
              .addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT)
              .addSuperinterface(SELECTOR));

  public LlvmWriter(Opcodes opcodes, Output output) {
    this.opcodes = opcodes;
    this.output = output;
    Methods.addFields(pool.type(), EMITTER);
  }

  /** Writes the LlvmSelector of one target. */
  public void write(ClassName name, Llvm llvm) {
    IdentityHashMap<Rule, String> methods = new IdentityHashMap<>();
    llvm.rules().forEach(rule -> methods.put(rule, pool.add(method(rule, llvm))));
    PatternRows.Dialect dialect =
        new PatternRows.Dialect(TypeName.INT, NIR, (op, value) -> null, methods::get, NO_MATCH);
    TypeSpec.Builder type = Methods.subclass(name, SHARED, EMITTER);
    Methods.addSwitch(
        type,
        MethodSpec.methodBuilder("translate")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(int.class)
            .addParameter(int.class, "v"),
        CodeBlock.of("s.nir().op(v)"),
        PatternRows.write(pool, "match", llvm.rules(), opcodes, dialect),
        NO_MATCH);
    output.add(name, type);
  }

  /** Writes the shared class, after those of all targets. */
  public void finish() {
    output.add(SHARED, pool.type());
  }

  private static MethodSpec method(Rule rule, Llvm llvm) {
    LlvmStepWriter writer = new LlvmStepWriter(llvm, PatternRows.variables(rule).keySet());
    PatternRows.readConstants(writer.out(), rule, NIR);
    writer.require(rule.condition(), NO_MATCH);
    CodeBlock nothing = CodeBlock.of("return $T.NOTHING", EMITTER.type());
    writer.out().beginControlFlow("if (s.isOnlyAsking())").addStatement(nothing).endControlFlow();
    writer.steps(rule.body());
    if (rule.root().width() == 0) {
      writer.out().addStatement(nothing);
    }
    return PatternRows.ruleMethod("try_" + rule.name(), rule, TypeName.INT)
        .addCode(writer.out().build())
        .build();
  }
}
