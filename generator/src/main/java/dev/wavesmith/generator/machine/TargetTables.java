package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Numbers the instructions of a target, and writes its tables. */
final class TargetTables {
  private static final ClassName INFO = Names.core("machine", "InstructionInfo");
  private static final ClassName LAYOUT = Names.core("machine", "Layout");

  final Target target;
  final Catalog catalog;
  private final Map<String, Instruction> instructions = new LinkedHashMap<>();

  private final Map<String, Integer> opcodes = new HashMap<>();
  private final Links links;

  /** The tables of the first target that has some code; the others with that code share them. */
  TargetTables(Model model, Target target, Links links) {
    this.links = links;
    this.target = target;
    catalog = new Catalog(model, target);
    target.instructions().forEach(instruction -> instructions.put(instruction.name(), instruction));
    instructions.keySet().forEach(name -> opcodes.put(name, opcodes.size()));
  }

  ClassName className(String name) {
    return Names.ofTarget(target.id(), name);
  }

  Instruction instruction(String name) {
    return Objects.requireNonNull(instructions.get(name), name);
  }

  /** An opcode, in code that targets share. */
  CodeBlock linkedOpcode(String name) {
    return links.read(name);
  }

  CodeBlock origin(String key) {
    return links.read(key);
  }

  /** The links of a target that has this code. Shared code never reads those that it lacks. */
  CodeBlock linkTable(Target user) {
    return links.table(key -> opcodes.getOrDefault(key, Math.max(0, catalog.origin(key, user))));
  }

  /** The Operand bits of the modifiers that an operand can have. */
  static CodeBlock modifiers(Instruction instruction, int operand) {
    return modifierBits(
        Stream.of(Aspect.NEG, Aspect.ABS, Aspect.HIGH)
            .filter(modifier -> instruction.takes(operand, modifier))
            .toList());
  }

  static CodeBlock modifierBits(List<Aspect> modifiers) {
    return union(Names.OPERAND, modifiers.stream().map(Aspect::name).toList());
  }

  private static CodeBlock union(ClassName owner, Collection<String> constants) {
    return constants.isEmpty()
        ? CodeBlock.of("0")
        : constants.stream()
            .map(name -> CodeBlock.of("$T.$L", owner, Names.constant(name)))
            .collect(CodeBlock.joining(" | "));
  }

  private static CodeBlock classes(Collection<String> names) {
    return union(Names.INSTRUCTION_CLASS, names);
  }

  /** Writes the class whose method {@code all} lists the instructions by opcode. */
  void write(Output output) {
    ClassName name = className("Isa");
    TypeSpec.Builder type = Methods.utility(name, "The instructions of " + target.id() + ".");
    Map<CodeBlock, Integer> shapes = new LinkedHashMap<>();
    List<CodeBlock> infos = new ArrayList<>();
    for (Instruction instruction : target.instructions()) {

      int shape = shapes.computeIfAbsent(slots(instruction), unused -> shapes.size());
      Signature signature = instruction.signature();
      infos.add(
          CodeBlock.of(
              "new $T($S, $L, $L, $L, SHAPES.get($L))",
              INFO,
              signature.name(),
              classes(instruction.classes()),
              signature.has("commutative"),
              signature.results().size(),
              shape));
    }
    TypeName shapeType =
        ParameterizedTypeName.get(ClassName.get(List.class), INFO.nestedClass("Slot"));
    Methods.addList(type, "shapes", shapeType, List.copyOf(shapes.keySet()));
    type.addField(
        FieldSpec.builder(
                ParameterizedTypeName.get(ClassName.get(List.class), shapeType),
                "SHAPES",
                Modifier.PRIVATE,
                Modifier.STATIC,
                Modifier.FINAL)
            .initializer("shapes()")
            .build());
    Methods.addList(type, "instructions", INFO, infos);

    type.addMethod(
        MethodSpec.methodBuilder("all")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(ParameterizedTypeName.get(ClassName.get(List.class), INFO))
            .addStatement("return instructions()")
            .build());
    output.add(name, type);
  }

  /** The expression for the Hardware of a target that has this code. */
  CodeBlock hardware(Target user, TypeSpec.Builder owner) {
    TypeName tableType = ParameterizedTypeName.get(Map.class, String.class, Long.class);
    // A method for each table keeps the constructor small enough for the JIT.
    Map<String, String> makers = new LinkedHashMap<>();
    user.tables()
        .forEach(
            (name, rows) -> {
              makers.put(name, "table" + makers.size());
              owner.addMethod(
                  MethodSpec.methodBuilder(makers.get(name))
                      .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                      .returns(tableType)
                      .addStatement(
                          "return $L",
                          map(
                              String.class,
                              ClassName.get(Long.class),
                              rows,
                              value -> CodeBlock.of("$LL", value)))
                      .build());
            });
    Map<String, Target.Descriptor> descriptors = new LinkedHashMap<>();
    user.descriptors().forEach(descriptor -> descriptors.put(descriptor.name(), descriptor));
    return CodeBlock.of(
        "new $T($S, $L,\n$T.copyOf($L),\n$T.all(),\n$L,\n$L,\n$L,\n$L,\nhazards())",
        Names.HARDWARE,
        user.processor(),
        user.waveSize(),
        Set.class,
        Methods.strings(List.copyOf(user.features())),
        className("Isa"),
        map(String.class, tableType, makers, maker -> CodeBlock.of("$L()", maker)),
        map(
            Integer.class,
            ClassName.get(Double.class),
            user.inlineFloats(),
            value -> CodeBlock.of("$L", value)),
        map(String.class, LAYOUT, descriptors, TargetTables::layout),
        Methods.listOf(user.counters().stream().map(TargetTables::counter).toList()));
  }

  /** The types are spelled out, since javac takes seconds to infer them for one nested map. */
  private static <K, V> CodeBlock map(
      Class<K> key, TypeName value, Map<K, V> entries, Function<V, CodeBlock> spell) {
    CodeBlock typed = CodeBlock.of("$T.<$T, $T>", Map.class, key, value);
    CodeBlock rows =
        entries.entrySet().stream()
            .map(
                e ->
                    CodeBlock.of(
                        key == String.class ? "$Lentry($S, $L)" : "$Lentry($L, $L)",
                        typed,
                        e.getKey(),
                        spell.apply(e.getValue())))
            .collect(CodeBlock.joining(",$W"));
    return CodeBlock.of("$LofEntries($L)", typed, rows);
  }

  private static CodeBlock layout(Target.Descriptor descriptor) {
    Map<String, Target.DescriptorField> fields = new LinkedHashMap<>();
    descriptor.fields().forEach(field -> fields.put(field.name(), field));
    return CodeBlock.of(
        "new $T($S, $L, $L)",
        LAYOUT,
        descriptor.name(),
        descriptor.bits() / 8,
        map(
            String.class,
            LAYOUT.nestedClass("Field"),
            fields,
            field ->
                CodeBlock.of(
                    "new $T($L, $L, $LL)",
                    LAYOUT.nestedClass("Field"),
                    field.low(),
                    field.width(),
                    field.fallback())));
  }

  private static CodeBlock counter(Target.Counter counter) {
    return CodeBlock.of(
        "new $T($S, $L, $L, $L)",
        Names.HARDWARE.nestedClass("Counter"),
        counter.name(),
        classes(counter.inOrder()),
        classes(counter.anyOrder()),
        counter.writesInOrder());
  }

  private CodeBlock slots(Instruction instruction) {
    List<CodeBlock> slots = new ArrayList<>();
    for (Signature.Parameter operand : instruction.operands()) {
      int index = slots.size();
      slots.add(
          CodeBlock.of(
              "new $T($S, $L, $L | $L)",
              INFO.nestedClass("Slot"),
              operand.name(),
              operand.place() == Place.MASK ? target.waveSize() : operand.width(),
              union(INFO, traits(instruction, index)),
              modifiers(instruction, index)));
    }
    return Methods.listOf(slots);
  }

  private static List<String> traits(Instruction instruction, int index) {
    Signature.Parameter operand = instruction.operands().get(index);
    OperandKind kind = instruction.general().kind(index);
    // A lane mask in a vector instruction's operand must be a register.
    boolean takesConstants = !Set.of(Place.VGPR, Place.SOME, Place.MASK).contains(operand.place());
    Map<String, Boolean> traits = new LinkedHashMap<>();
    traits.put("sgpr", instruction.takesSgpr(index));
    traits.put("vgpr", instruction.takesVgpr(index));
    traits.put("inline", takesConstants && kind != null && kind.inline());
    traits.put(
        "literal", takesConstants && kind != null && kind.literal() && operand.width() <= 32);
    traits.put(
        "short_literal",
        takesConstants
            && operand.width() <= 32
            && kind != null
            && !kind.literal()
            && instruction.hasFreeLiteralForm(index));
    traits.put("immediate", operand.isConstant());
    traits.put("mask", operand.place() == Place.MASK);
    traits.put("scc", operand.place() == Place.SCC);
    traits.put("exec", operand.place() == Place.EXEC);
    traits.put("some", operand.place() == Place.SOME);
    traits.put("float", operand.isFloat());
    traits.put("tied", instruction.general().ties().containsKey(index));
    return traits.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }
}
