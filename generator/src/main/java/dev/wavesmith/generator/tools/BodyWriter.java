package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.TermWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.lang.model.element.Modifier;

/** Writes the method that performs a meaning, of an instruction or an operation, lane by lane. */
final class BodyWriter implements TermWriter.Context {
  static final ClassName LANES = Names.core("tools", "Lanes");

  private static final long JUNK = 0xbad0_bad5_dead_beefL;

  private final int waveSize;
  private final Map<String, Integer> firstRows = new HashMap<>();
  private final SortedSet<Integer> usedRows = new TreeSet<>();
  private final CodeBlock.Builder lane = CodeBlock.builder();
  private final TermWriter terms = new TermWriter(lane, this);
  private int locals;

  private BodyWriter(Signature signature, int waveSize) {
    this.waveSize = waveSize;
    int row = 0;
    for (Signature.Parameter parameter : signature.parameters()) {
      firstRows.put(parameter.name(), row);
      row += parameter.width() <= Long.SIZE ? 1 : parameter.width() / Integer.SIZE;
    }
  }

  /** The method takes the Lanes, and returns true. */
  static MethodSpec write(String name, Signature signature, Meaning meaning, int waveSize) {
    return MethodSpec.methodBuilder(name)
        .addJavadoc("$L.\n", Names.comment(signature.span()))
        .addModifiers(Modifier.STATIC)
        .returns(boolean.class)
        .addParameter(LANES, "w")
        .addCode(new BodyWriter(signature, waveSize).body(meaning))
        .addStatement("return true")
        .build();
  }

  private CodeBlock body(Meaning meaning) {
    List<Term> results = new ArrayList<>();
    for (Term result : meaning.results()) {
      results.addAll(result.primitive() == Primitive.DWORDS ? result.arguments() : List.of(result));
    }
    if (results.isEmpty() && meaning.effects().isEmpty()) {
      return CodeBlock.of("");
    }
    results.forEach(terms::announce);
    for (Meaning.Effect effect : meaning.effects()) {
      terms.announce(effect.guard());
      effect.arguments().forEach(terms::announce);
    }
    for (int row = 0; row < results.size(); row++) {
      lane.addStatement("out$L[lane] = $L", row, terms.value(results.get(row)));
    }
    // Every formula is evaluated before the first effect, so that loads see the old memory.
    meaning.effects().stream().map(this::effect).toList().forEach(lane::add);

    CodeBlock.Builder code = CodeBlock.builder();
    usedRows.forEach(row -> code.addStatement("long[] in$1L = w.in[$1L]", row));
    for (int row = 0; row < results.size(); row++) {
      code.addStatement("long[] out$1L = w.out[$1L]", row);
    }
    // A counted loop, from which the JIT can hoist the rows' bounds checks.
    return code.addStatement("long running = w.running")
        .addStatement("int end = Long.SIZE - Long.numberOfLeadingZeros(running)")
        .beginControlFlow("for (int lane = 0; lane < end; lane++)")
        .beginControlFlow("if ((running >>> lane & 1) != 0)")
        .add(lane.build())
        .endControlFlow()
        .endControlFlow()
        .build();
  }

  private CodeBlock effect(Meaning.Effect effect) {
    List<CodeBlock> arguments = effect.arguments().stream().map(this::evaluated).toList();
    CodeBlock action =
        effect.action() == Meaning.Action.STORE
            ? CodeBlock.of(
                "w.store(lane, (int) $L, $L, $L, (int) $L, $L)",
                arguments.get(0),
                arguments.get(1),
                effect.arguments().get(2).width() / Byte.SIZE,
                arguments.get(3),
                arguments.get(2))
            : CodeBlock.of(
                "w.$L($L)",
                effect.action().name().toLowerCase(Locale.ROOT),
                CodeBlock.join(arguments, ", "));
    CodeBlock.Builder code = CodeBlock.builder();
    return effect.guard().is(1)
        ? code.addStatement(action).build()
        : code.beginControlFlow("if ($L != 0)", evaluated(effect.guard()))
            .addStatement(action)
            .endControlFlow()
            .build();
  }

  private CodeBlock evaluated(Term term) {
    CodeBlock value = terms.value(term);
    if (term.isConstant()) {
      return value;
    }
    lane.addStatement("long e$L = $L", locals, value);
    return CodeBlock.of("e$L", locals++);
  }

  @Override
  public CodeBlock leaf(Term term, TermWriter writer) {
    return switch (term.primitive()) {
      case INPUT -> CodeBlock.of("$L[lane]", row(term));
      case LANE ->
          CodeBlock.of(
              "$L[(int) $L & $L]",
              row(term.argument(0)),
              writer.value(term.argument(1)),
              waveSize - 1);
      case LANE_ID -> CodeBlock.of("(long) lane");
      case EXEC -> CodeBlock.of("w.exec");
      case NEXT_PC -> CodeBlock.of("w.nextPc");
      case LOAD -> load(term, writer);
      case TEXELS ->
          CodeBlock.of(
              "w.texels($S, $L,$W$L)",
              term.name(),
              term.value(),
              term.arguments().stream().map(writer::value).collect(CodeBlock.joining(",$W")));
      default -> throw new IllegalArgumentException(term.primitive() + " cannot be run");
    };
  }

  @Override
  public int lanes() {
    return waveSize;
  }

  @Override
  public long undefined() {
    return JUNK;
  }

  private String row(Term input) {
    int row = Objects.requireNonNull(firstRows.get(input.name())) + (int) input.value();
    usedRows.add(row);
    return "in" + row;
  }

  private static CodeBlock load(Term term, TermWriter writer) {
    CodeBlock load =
        CodeBlock.of(
            "w.load(lane, (int) $L,$W$L, $L, $L)",
            writer.value(term.argument(0)),
            writer.value(term.argument(1)),
            term.width() / Byte.SIZE,
            term.argument(3).value());
    Term guard = term.argument(2);
    return guard.is(1) ? load : CodeBlock.of("($L$W? $L$W: 0L)", writer.truth(guard), load);
  }
}
