package dev.wavesmith.generator.nir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.java.TermWriter;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.lang.model.element.Modifier;

/** Writes the constant folder, and the check of each operation's {@code where} clause. */
final class FolderWriter {
  static final ClassName FOLDER = ClassName.get(Names.NIR_PACKAGE, "Folder");

  private FolderWriter() {}

  static void write(Model model, Opcodes opcodes, Output output) {
    TypeSpec.Builder type =
        Methods.utility(FOLDER, "Evaluates operations on the bits of their operands.");
    SortedMap<Integer, CodeBlock> folds = new TreeMap<>();
    SortedMap<Integer, CodeBlock> preconditions = new TreeMap<>();
    for (Model.Operation op : model.operations()) {
      Signature signature = op.signature();
      Meaning meaning = op.meaning();
      if (meaning != null && Opcodes.isFoldable(op)) {
        folds.put(
            opcodes.number(signature), formula(type, "fold_", signature, meaning.results().get(0)));
      }
      if (!op.precondition().is(1)) {
        preconditions.put(
            opcodes.number(signature),
            CodeBlock.of("$L != 0", formula(type, "admits_", signature, op.precondition())));
      }
    }
    Methods.addSwitch(
        type,
        entry("fold").returns(long.class),
        CodeBlock.of("op"),
        folds,
        CodeBlock.of("unfoldable(op)"));
    Methods.addSwitch(
        type,
        entry("admits").returns(boolean.class),
        CodeBlock.of("op"),
        preconditions,
        CodeBlock.of("true"));
    type.addMethod(
        MethodSpec.methodBuilder("unfoldable")
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(long.class)
            .addParameter(int.class, "op")
            .addStatement(
                "throw new IllegalArgumentException($T.TABLE.info(op).name() + $S)",
                Names.OPS,
                " has no formula")
            .build());
    output.add(FOLDER, type);
  }

  private static MethodSpec.Builder entry(String name) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
        .addParameter(int.class, "op")
        .addParameter(long[].class, "in");
  }

  private static CodeBlock formula(TypeSpec.Builder type, String prefix, Signature op, Term term) {
    List<String> names = op.parameters().stream().map(Signature.Parameter::name).toList();
    CodeBlock.Builder code = CodeBlock.builder();
    TermWriter writer =
        new TermWriter(
            code, (input, unused) -> CodeBlock.of("in[$L]", names.indexOf(input.name())));
    code.addStatement("return $L", writer.value(writer.announce(term)));
    type.addMethod(
        MethodSpec.methodBuilder(prefix + op.id())
            .addJavadoc("$L.\n", Names.comment(op.span()))
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(long.class)
            .addParameter(long[].class, "in")
            .addCode(code.build())
            .build());
    return CodeBlock.of("$L$L(in)", prefix, op.id());
  }
}
