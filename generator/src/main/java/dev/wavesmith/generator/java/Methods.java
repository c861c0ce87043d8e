package dev.wavesmith.generator.java;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;

/**
 * Writes long switches and lists in pieces: HotSpot does not compile a method above 8,000 bytes.
 */
public final class Methods {
  private static final int CASES_PER_METHOD = 128;
  private static final int ITEMS_PER_METHOD = 64;
  private static final int CHARS_PER_CONSTANT = 60_000;

  private Methods() {}

  /** A public final class that cannot be instantiated. */
  public static TypeSpec.Builder utility(ClassName name, String doc) {
    return TypeSpec.classBuilder(name)
        .addJavadoc("$L\n", doc)
        .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
        .addMethod(MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE).build());
  }

  public static FieldSpec intConstant(String name, Object value) {
    return FieldSpec.builder(int.class, name, Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
        .initializer("$L", value)
        .build();
  }

  /** Gives a class a final field for each parameter, and the constructor that sets them. */
  public static void addFields(TypeSpec.Builder type, ParameterSpec... parameters) {
    MethodSpec.Builder constructor = MethodSpec.constructorBuilder().addModifiers(Modifier.PUBLIC);
    for (ParameterSpec parameter : parameters) {
      type.addField(parameter.type(), parameter.name(), Modifier.PROTECTED, Modifier.FINAL);
      constructor.addParameter(parameter).addStatement("this.$N = $N", parameter, parameter);
    }
    type.addMethod(constructor.build());
  }

  /** A final class whose constructor passes its parameters on to its superclass. */
  public static TypeSpec.Builder subclass(
      ClassName name, ClassName superclass, ParameterSpec... parameters) {
    return TypeSpec.classBuilder(name)
        .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
        .superclass(superclass)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addParameters(List.of(parameters))
                .addStatement("super($L)", arguments(List.of(parameters)))
                .build());
  }

  /** The names of some parameters, as the arguments of a call. */
  public static String arguments(List<ParameterSpec> parameters) {
    return parameters.stream().map(ParameterSpec::name).collect(Collectors.joining(", "));
  }

  public static ParameterSpec parameter(TypeName type, String name) {
    return ParameterSpec.builder(type, name).build();
  }

  /**
   * Completes a method that returns the expression of the case that {@code key} picks.
   *
   * @param otherwise the expression for any other key
   */
  public static void addSwitch(
      TypeSpec.Builder type,
      MethodSpec.Builder method,
      CodeBlock key,
      SortedMap<Integer, CodeBlock> cases,
      CodeBlock otherwise) {
    List<Integer> keys = List.copyOf(cases.keySet());
    if (keys.size() <= CASES_PER_METHOD) {
      type.addMethod(method.addCode(switchOf(key, cases, otherwise)).build());
      return;
    }
    MethodSpec head = method.build();
    String arguments = arguments(head.parameters());
    method.addStatement("int key = $L", key);
    for (int from = 0; from < keys.size(); from += CASES_PER_METHOD) {
      int last = keys.get(Math.min(from + CASES_PER_METHOD, keys.size()) - 1);
      String name = head.name() + "UpTo" + last;
      MethodSpec.Builder piece =
          MethodSpec.methodBuilder(name).addModifiers(Modifier.PRIVATE).returns(head.returnType());
      if (head.modifiers().contains(Modifier.STATIC)) {
        piece.addModifiers(Modifier.STATIC);
      }
      piece.addParameters(head.parameters()).addParameter(int.class, "key");
      type.addMethod(
          piece
              .addCode(
                  switchOf(CodeBlock.of("key"), cases.subMap(keys.get(from), last + 1), otherwise))
              .build());
      method
          .beginControlFlow("if (key <= $L)", last)
          .addStatement("return $L($L, key)", name, arguments)
          .endControlFlow();
    }
    type.addMethod(method.addStatement("return $L", otherwise).build());
  }

  private static CodeBlock switchOf(
      CodeBlock key, SortedMap<Integer, CodeBlock> cases, CodeBlock otherwise) {
    CodeBlock.Builder code = CodeBlock.builder().add("return switch ($L) {\n", key).indent();
    cases.forEach((number, value) -> code.addStatement("case $L -> $L", number, value));
    return code.addStatement("default -> $L", otherwise).unindent().add("};\n").build();
  }

  /** Adds a private static method, with no parameters, that returns a list of the items. */
  public static void addList(
      TypeSpec.Builder type, String name, TypeName element, List<CodeBlock> items) {
    TypeName listType = ParameterizedTypeName.get(ClassName.get(List.class), element);
    MethodSpec.Builder whole =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(listType)
            .addStatement("$T items = new $T<>($L)", listType, ArrayList.class, items.size());
    for (int from = 0; from < items.size(); from += ITEMS_PER_METHOD) {
      MethodSpec.Builder piece =
          MethodSpec.methodBuilder(name + "From" + from)
              .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
              .addParameter(listType, "items");
      items
          .subList(from, Math.min(from + ITEMS_PER_METHOD, items.size()))
          .forEach(item -> piece.addStatement("items.add($L)", item));
      type.addMethod(piece.build());
      whole.addStatement("$LFrom$L(items)", name, from);
    }
    type.addMethod(whole.addStatement("return $T.copyOf(items)", List.class).build());
  }

  /** A public static method that returns the expression of the target that its caller names. */
  public static MethodSpec byTarget(
      String name, String doc, TypeName result, Model model, Function<Target, CodeBlock> value) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addJavadoc("$L\n", doc)
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(result)
            .addParameter(String.class, "processor")
            .addParameter(int.class, "waveSize");
    for (Target target : model.targets()) {
      method
          .beginControlFlow(
              "if (processor.equals($S) && waveSize == $L)", target.processor(), target.waveSize())
          .addStatement("return $L", value.apply(target))
          .endControlFlow();
    }
    return method
        .addStatement(
            "throw new IllegalArgumentException(processor + $S + waveSize)", " has no wave size ")
        .build();
  }

  /** The expression for a text that may be too long for one constant. */
  public static CodeBlock longString(String text) {
    List<String> pieces = new ArrayList<>();
    for (int at = 0; at < text.length(); at += CHARS_PER_CONSTANT) {
      pieces.add(text.substring(at, Math.min(text.length(), at + CHARS_PER_CONSTANT)));
    }
    return CodeBlock.of("String.join($S, $L)", "", strings(pieces));
  }

  /** The expression {@code List.of(items)}. */
  public static CodeBlock listOf(List<CodeBlock> items) {
    return CodeBlock.of("$T.of($L)", List.class, CodeBlock.join(items, ",$W"));
  }

  public static CodeBlock strings(List<String> items) {
    return listOf(items.stream().map(item -> CodeBlock.of("$S", item)).toList());
  }
}
