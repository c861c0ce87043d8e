package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Repertoire;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.nir.Opcodes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.lang.model.element.Modifier;

/** Writes each target's Toolbox, and the class that loads them. */
public final class ToolboxWriter {
  private static final String PACKAGE = "dev.wavesmith.generated.tools";
  private static final ClassName TOOLBOX = Names.core("tools", "Toolbox");
  private static final ClassName TOOLBOXES = ClassName.get(PACKAGE, "Toolboxes");
  private static final ClassName OPERATIONS = ClassName.get(PACKAGE, "OperationBodies");

  private static final ClassName MEANINGS = ClassName.get(PACKAGE, "Meanings");

  /** Writes a class whose method {@code run} picks a body by its opcode. */
  private final class Bodies {
    private final ClassName name;
    private final TypeSpec.Builder type;
    private final int waveSize;
    private final SortedMap<Integer, CodeBlock> cases = new TreeMap<>();

    Bodies(ClassName name, String doc, int waveSize) {
      this.name = name;
      this.waveSize = waveSize;
      type = Methods.utility(name, doc);
    }

    void add(int opcode, Signature signature, Meaning meaning) {
      String method =
          methods
              .computeIfAbsent(waveSize, unused -> new IdentityHashMap<>())
              .computeIfAbsent(
                  meaning,
                  unused ->
                      meanings.add(
                          BodyWriter.write("run_" + signature.id(), signature, meaning, waveSize)));
      cases.put(opcode, CodeBlock.of("$T.$L(w)", MEANINGS, method));
    }

    ClassName writeAll(List<Instruction> instructions) {
      for (int opcode = 0; opcode < instructions.size(); opcode++) {
        Meaning meaning = instructions.get(opcode).meaning();
        if (meaning != null) {
          add(opcode, instructions.get(opcode).signature(), meaning);
        }
      }
      return write(output, CodeBlock.of("false"));
    }

    ClassName write(Output output, CodeBlock otherwise) {
      Methods.addSwitch(
          type,
          runMethod("run").addModifiers(Modifier.STATIC),
          CodeBlock.of("opcode"),
          cases,
          otherwise);
      output.add(name, type);
      return name;
    }
  }

  private final MethodPool meanings =
      new MethodPool(Methods.utility(MEANINGS, "The bodies of operations and instructions."));

  /** By wave size. Targets share most of their meanings, which need not be written again. */
  private final Map<Integer, IdentityHashMap<Meaning, String>> methods = new HashMap<>();

  private final Model model;
  private final Opcodes opcodes;
  private final Output output;

  public ToolboxWriter(Model model, Output output) {
    this.model = model;
    this.output = output;
    opcodes = new Opcodes(model);
  }

  public void write() {
    writeOperations();
    model.targets().stream().filter(Target::ownsCode).forEach(this::writeToolbox);
    MethodSpec repertoires = writeRepertoires();
    output.add(MEANINGS, meanings.type());
    MethodSpec load =
        Methods.byTarget(
            "load",
            "Loads the tools of a target that exists.",
            TOOLBOX,
            model,
            target ->
                CodeBlock.of("new $T()", ClassName.get(PACKAGE + "." + target.codeId(), "Tools")));
    output.add(
        TOOLBOXES,
        Methods.utility(TOOLBOXES, "The tools of each target.")
            .addMethod(load)
            .addMethod(repertoires)
            .addMethod(new DialectWriter(PACKAGE, output).write(model)));
  }

  /** Returns a method that gives each target's. */
  private MethodSpec writeRepertoires() {
    IdentityHashMap<Repertoire, ClassName> written = new IdentityHashMap<>();
    return Methods.byTarget(
        "mnemonicMeanings",
        "Loads those of a target that exists.",
        RepertoireWriter.MEANINGS,
        model,
        target ->
            CodeBlock.of(
                "$T.create()",
                written.computeIfAbsent(target.repertoire(), unused -> writeRepertoire(target))));
  }

  private ClassName writeRepertoire(Target target) {
    Bodies bodies =
        new Bodies(
            className(target, "MnemonicBodies"), "The meanings of mnemonics.", target.waveSize());
    ClassName name = className(target, "Repertoire");
    output.add(
        name,
        RepertoireWriter.write(name, target.repertoire(), model.classes())
            .addMethod(
                MethodSpec.methodBuilder("create")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .returns(RepertoireWriter.MEANINGS)
                    .addStatement("return new $T()", name)
                    .build())
            .addMethod(running("run", bodies.writeAll(target.repertoire().meanings()))));
    return name;
  }

  private void writeOperations() {
    Bodies bodies = new Bodies(OPERATIONS, "The NIR operations, which no target changes.", 0);
    for (Model.Operation op : model.operations()) {
      Meaning meaning = op.meaning();
      if (meaning != null) {
        bodies.add(opcodes.number(op.signature()), op.signature(), meaning);
      }
    }
    bodies.write(output, CodeBlock.of("false"));
  }

  private void writeToolbox(Target target) {
    ClassName forms = className(target, "Forms");
    output.add(forms, FormWriter.write(target, forms));
    ClassName name = className(target, "Tools");
    output.add(
        name,
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addSuperinterface(TOOLBOX)
            .addMethod(
                overriding("forms", FormWriter.FORM_LIST)
                    .addStatement("return $T.all()", forms)
                    .build())
            .addMethod(running("runInstruction", writeInstructions(target)))
            .addMethod(running("runOperation", writeIntrinsics(target)))
            .addMethod(modifierOperation()));
  }

  private ClassName writeInstructions(Target target) {
    Bodies bodies =
        new Bodies(className(target, "InstructionBodies"), "The instructions.", target.waveSize());
    return bodies.writeAll(target.instructions());
  }

  private ClassName writeIntrinsics(Target target) {
    Bodies bodies =
        new Bodies(className(target, "IntrinsicBodies"), "The NIR intrinsics.", target.waveSize());
    target.intrinsics().forEach((op, meaning) -> bodies.add(opcodes.number(op), op, meaning));
    return bodies.write(output, CodeBlock.of("$T.run(opcode, w)", OPERATIONS));
  }

  private MethodSpec modifierOperation() {
    MethodSpec.Builder method =
        overriding("modifierOperation", TypeName.INT)
            .addParameter(int.class, "modifier")
            .addParameter(int.class, "width");
    model
        .modifiers()
        .forEach(
            (modifier, operation) ->
                model.operations().stream()
                    .map(Model.Operation::signature)
                    .filter(op -> op.name().equals(operation))
                    .forEach(
                        op ->
                            method
                                .beginControlFlow(
                                    "if (modifier == $T.$L && width == $L)",
                                    Names.OPERAND,
                                    Names.constant(modifier),
                                    op.width())
                                .addStatement("return $L /* $L */", opcodes.number(op), op.id())
                                .endControlFlow()));
    return method
        .addStatement(
            "throw new IllegalArgumentException($S + width)", "no such modifier at width ")
        .build();
  }

  private static ClassName className(Target target, String name) {
    return ClassName.get(PACKAGE + "." + target.id(), name);
  }

  static MethodSpec.Builder overriding(String name, TypeName result) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC)
        .returns(result);
  }

  private static MethodSpec running(String name, ClassName bodies) {
    return runMethod(name)
        .addAnnotation(Override.class)
        .addStatement("return $T.run(opcode, w)", bodies)
        .build();
  }

  private static MethodSpec.Builder runMethod(String name) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PUBLIC)
        .returns(boolean.class)
        .addParameter(int.class, "opcode")
        .addParameter(BodyWriter.LANES, "w");
  }
}
