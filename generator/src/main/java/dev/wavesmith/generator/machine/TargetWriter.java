package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.MethodPool;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.llvm.LlvmWriter;
import dev.wavesmith.generator.nir.Opcodes;
import dev.wavesmith.generator.nir.RewriterWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes the interfaces through which the pipeline sees a target, and each target's classes. */
public final class TargetWriter {
  private static final ClassName TARGET = ClassName.get(Names.MACHINE_PACKAGE, "Target");
  private static final ClassName TARGETS = ClassName.get(Names.MACHINE_PACKAGE, "Targets");
  private static final ClassName SHARED_LOWERINGS =
      ClassName.get(Names.MACHINE_PACKAGE, "LoweringRules");
  private static final String ENTRY_CLASS = "Definition";
  private static final String LOWERINGS_CLASS = "Lowerings";
  private static final String SELECTOR_CLASS = "Selections";
  private static final String LLVM_CLASS = "LlvmSelections";
  private static final String ROLES_CLASS = "RoleSequences";
  private static final String CATALOG_CLASS = "Catalog";

  /** A method of the interface Target. */
  private record Part(String name, TypeName result, List<ParameterSpec> parameters) {
    MethodSpec.Builder method() {
      return MethodSpec.methodBuilder(name)
          .addModifiers(Modifier.PUBLIC)
          .returns(result)
          .addParameters(parameters);
    }

    MethodSpec making(ClassName implementation, ParameterSpec... fields) {
      String arguments =
          Methods.arguments(Stream.concat(parameters.stream(), Stream.of(fields)).toList());
      return returning(CodeBlock.of("new $T($L)", implementation, arguments));
    }

    MethodSpec returning(CodeBlock value) {
      return method().addAnnotation(Override.class).addStatement("return $L", value).build();
    }
  }

  private static final ParameterSpec EMITTER = Methods.parameter(Names.EMITTER, "e");
  private static final Part HARDWARE = new Part("hardware", Names.HARDWARE, List.of());
  private static final Part PARAMETERS = new Part("parameters", Names.PARAMETERS, List.of());
  private static final Part LOWERING =
      new Part("lowering", Names.REWRITER, List.of(Methods.parameter(Names.NIR_BUILDER, "b")));
  private static final Part SELECTOR =
      new Part(
          "selector", Names.SELECTOR, List.of(Methods.parameter(Names.SELECTION, "s"), EMITTER));
  private static final Part LLVM =
      new Part("llvm", LlvmWriter.SELECTOR, List.of(LlvmWriter.EMITTER));
  private static final Part ROLES = new Part("roles", Names.ROLES, List.of(EMITTER));
  private static final Part ENCODER = new Part("encoder", Names.ENCODER, List.of());
  private static final Part CATALOG =
      new Part("catalog", ParameterizedTypeName.get(List.class, String.class), List.of());

  private final Model model;
  private final Opcodes opcodes;
  private final Output output;

  public TargetWriter(Model model, Opcodes opcodes, Output output) {
    this.model = model;
    this.opcodes = opcodes;
    this.output = output;
  }

  public void write() {
    TypeSpec.Builder target =
        TypeSpec.interfaceBuilder(TARGET)
            .addJavadoc("A processor at one wave size.\n")
            .addModifiers(Modifier.PUBLIC);
    List.of(HARDWARE, PARAMETERS, LOWERING, SELECTOR, LLVM, ROLES, ENCODER, CATALOG)
        .forEach(part -> target.addMethod(part.method().addModifiers(Modifier.ABSTRACT).build()));
    output.add(TARGET, target);

    MethodSpec.Builder components = MethodSpec.constructorBuilder();
    model.parameters().forEach(name -> components.addParameter(int.class, Names.member(name)));
    output.add(
        Names.PARAMETERS,
        TypeSpec.recordBuilder(Names.PARAMETERS)
            .addJavadoc("The numbers that each target gives.\n")
            .addModifiers(Modifier.PUBLIC)
            .recordConstructor(components.build()));

    TypeSpec.Builder classes =
        Methods.utility(
            Names.INSTRUCTION_CLASS, "The classes of machine instructions, a bit each.");
    model
        .classes()
        .forEach(
            name ->
                classes.addField(
                    Methods.intConstant(
                        Names.constant(name), "1 << " + model.classes().indexOf(name))));
    classes.addField(
        FieldSpec.builder(
                ParameterizedTypeName.get(List.class, String.class),
                "NAMES",
                Modifier.PUBLIC,
                Modifier.STATIC,
                Modifier.FINAL)
            .initializer(Methods.strings(model.classes()))
            .build());
    output.add(Names.INSTRUCTION_CLASS, classes);

    Map<String, Signature> roles = new LinkedHashMap<>();
    model
        .targets()
        .forEach(
            each ->
                each.roles()
                    .forEach(role -> roles.putIfAbsent(role.signature().name(), role.signature())));
    TypeSpec.Builder rolesType =
        TypeSpec.interfaceBuilder(Names.ROLES)
            .addJavadoc("The instructions that passes can ask for.\n")
            .addModifiers(Modifier.PUBLIC);
    roles
        .values()
        .forEach(
            role ->
                rolesType.addMethod(
                    roleMethod(role)
                        .addJavadoc("$L\n", Names.comment(role.doc() + " " + role.span() + "."))
                        .addModifiers(Modifier.ABSTRACT)
                        .build()));
    output.add(Names.ROLES, rolesType);

    Links links = new Links();
    SelectorWriter selectors = new SelectorWriter(opcodes);
    LlvmWriter llvm = new LlvmWriter(opcodes, output);
    MethodPool lowerings = RewriterWriter.startLowerings(SHARED_LOWERINGS);
    Map<String, TargetTables> byCode = new LinkedHashMap<>();
    for (Target owner : model.targets().stream().filter(Target::ownsCode).toList()) {
      TargetTables tables = new TargetTables(model, owner, links);
      byCode.put(owner.id(), tables);
      new RewriterWriter(opcodes, output)
          .writeLowerings(tables.className(LOWERINGS_CLASS), SHARED_LOWERINGS, lowerings, owner);
      selectors.write(tables.className(SELECTOR_CLASS), tables, output);
      llvm.write(tables.className(LLVM_CLASS), owner.llvm());
      writeRoles(tables);
      new EncoderWriter(tables).write(output);
      tables.catalog.write(tables.className(CATALOG_CLASS), output);
      tables.write(output);
    }
    selectors.finish(model, output);
    llvm.finish();
    output.add(SHARED_LOWERINGS, lowerings.type());
    model
        .targets()
        .forEach(each -> writeTarget(each, Objects.requireNonNull(byCode.get(each.codeId()))));
    writeIndex();
  }

  private static MethodSpec.Builder roleMethod(Signature role) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(Names.member(role.name())).addModifiers(Modifier.PUBLIC);
    role.parameters()
        .forEach(
            p ->
                method.addParameter(
                    p.isConstant() ? long.class : int.class, Names.variable(p.name())));
    return method.returns(role.width() == 0 ? TypeName.VOID : TypeName.INT);
  }

  private void writeTarget(Target target, TargetTables tables) {
    String numbers =
        target.parameters().values().stream()
            .map(value -> Integer.toString(value.intValue()))
            .collect(Collectors.joining(", "));
    ClassName name = Names.ofTarget(target.id(), ENTRY_CLASS);
    TypeSpec.Builder type =
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addSuperinterface(TARGET);
    type.addField(field(Names.HARDWARE, "hardware", tables.hardware(target, type)))
        .addField(field(Links.TABLE.type(), Links.TABLE.name(), tables.linkTable(target)))
        .addMethod(PARAMETERS.returning(CodeBlock.of("new $T($L)", Names.PARAMETERS, numbers)))
        .addMethod(LOWERING.making(tables.className(LOWERINGS_CLASS)))
        .addMethod(SELECTOR.making(tables.className(SELECTOR_CLASS), Links.TABLE))
        .addMethod(LLVM.making(tables.className(LLVM_CLASS)))
        .addMethod(ROLES.making(tables.className(ROLES_CLASS), Links.TABLE))
        .addMethod(ENCODER.making(tables.className(EncoderWriter.CLASS)))
        .addMethod(CATALOG.returning(Catalog.rows(target, tables.className(CATALOG_CLASS))))
        .addMethod(HARDWARE.returning(CodeBlock.of("hardware")));
    new HazardWriter(target.hazards()).addTo(type);
    output.add(name, type);
  }

  private static FieldSpec field(TypeName type, String name, CodeBlock value) {
    return FieldSpec.builder(type, name, Modifier.PRIVATE, Modifier.FINAL)
        .initializer(value)
        .build();
  }

  private void writeRoles(TargetTables tables) {
    ClassName name = tables.className(ROLES_CLASS);
    TypeSpec.Builder type =
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addSuperinterface(Names.ROLES);
    Methods.addFields(type, EMITTER, Links.TABLE);
    for (Model.Routine role : tables.target.roles()) {
      MachineStepWriter writer = new MachineStepWriter(tables, Set.of());
      writer.out().addStatement("e.madeBy($L)", tables.origin(Catalog.key(role)));
      writer.steps(role.body());
      type.addMethod(
          roleMethod(role.signature())
              .addAnnotation(Override.class)
              .addCode(writer.out().build())
              .build());
    }
    output.add(name, type);
  }

  /** Only the target in use is ever loaded, since nothing else names its classes. */
  private void writeIndex() {
    Map<String, List<Target>> byProcessor =
        model.targets().stream()
            .collect(
                Collectors.groupingBy(Target::processor, LinkedHashMap::new, Collectors.toList()));
    MethodSpec.Builder sizes =
        MethodSpec.methodBuilder("waveSizes")
            .addJavadoc("Ascending; none for an unknown processor.\n")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(ParameterizedTypeName.get(List.class, Integer.class))
            .addParameter(String.class, "processor");
    byProcessor.forEach(
        (processor, targets) -> {
          sizes.beginControlFlow("if (processor.equals($S))", processor);
          sizes
              .addStatement(
                  "return $L",
                  Methods.listOf(
                      targets.stream()
                          .map(target -> CodeBlock.of("$L", target.waveSize()))
                          .toList()))
              .endControlFlow();
        });
    output.add(
        TARGETS,
        Methods.utility(TARGETS, "The processors of the definitions.")
            .addMethod(
                MethodSpec.methodBuilder("processors")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .returns(ParameterizedTypeName.get(List.class, String.class))
                    .addStatement("return $L", Methods.strings(List.copyOf(byProcessor.keySet())))
                    .build())
            .addMethod(sizes.addStatement("return $T.of()", List.class).build())
            .addMethod(
                Methods.byTarget(
                    "load",
                    "Loads a target that exists.",
                    TARGET,
                    model,
                    target -> CodeBlock.of("new $T()", Names.ofTarget(target.id(), ENTRY_CLASS)))));
  }
}
