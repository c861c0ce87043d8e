package dev.wavesmith.generator.nir;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.generator.java.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;

/**
 * Adds one kind of method for each rule to a class. A method takes a NIR value for each variable; a
 * constant's name ends in "value". The widths at which a rule has the same code share a method.
 */
public final class RuleMethods {
  private record Key(String rule, List<String> parameters, CodeBlock code) {}

  private final TypeSpec.Builder type;
  private final String prefix;
  private final TypeName result;
  private final Map<Key, Integer> numbers = new HashMap<>();

  public RuleMethods(TypeSpec.Builder type, String prefix, TypeName result) {
    this.type = type;
    this.prefix = prefix;
    this.result = result;
  }

  public static List<String> parameters(Rule rule) {
    return PatternRows.variables(rule).entrySet().stream()
        .map(variable -> Names.variable(variable.getKey()) + (variable.getValue() ? "value" : ""))
        .toList();
  }

  /** Returns the number of the method with this code; numbers count from 0. */
  public int add(Rule rule, CodeBlock code) {
    Key key = new Key(rule.name(), parameters(rule), code);
    Integer known = numbers.putIfAbsent(key, numbers.size());
    if (known != null) {
      return known;
    }
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name(rule, numbers.size() - 1))
            .addJavadoc("$L.\n", Names.comment(rule.span()))
            .addModifiers(Modifier.PRIVATE)
            .returns(result);
    key.parameters().forEach(parameter -> method.addParameter(int.class, parameter));
    type.addMethod(method.addCode(code).build());
    return numbers.size() - 1;
  }

  public String name(Rule rule, int number) {
    return prefix + "_" + rule.name() + "_" + number;
  }
}
