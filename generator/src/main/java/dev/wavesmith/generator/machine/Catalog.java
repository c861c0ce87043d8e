package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.Modifier;

/**
 * Numbers the counters, hazards, roles and rules of a target, in that order. An instruction's
 * origin is such a number. The names go in a class of their own, which only an explanation loads.
 */
final class Catalog {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<CodeBlock> rows = new ArrayList<>();

  Catalog(Model model, Target target) {
    target.counters().forEach(counter -> add("counter", counter.name(), ""));
    target.hazards().forEach(hazard -> add("hazard", hazard.name(), ""));
    target.roles().forEach(role -> add("role", role.signature().name(), role.signature().span()));
    Target.Selection selection = target.selection();
    add("rewrite", model.rewrites());
    add("fact", model.upperBounds());
    add("fact", model.possibleBits());
    add("lower", target.lowerings());
    List.of(selection.scalar(), selection.vector(), selection.scc())
        .forEach(rules -> add("select", rules));
    add("pseudo", selection.pseudo());
  }

  int origin(Rule rule) {
    return number(rule.root().kind() == Signature.Kind.PSEUDO ? "pseudo" : "select", rule.name());
  }

  int origin(Model.Routine role) {
    return number("role", role.signature().name());
  }

  private int number(String kind, String name) {
    return Objects.requireNonNull(numbers.get(kind + " " + name), name);
  }

  private void add(String kind, List<Rule> rules) {
    rules.forEach(rule -> add(kind, rule.name(), rule.span()));
  }

  private void add(String kind, String name, Object place) {
    if (numbers.putIfAbsent(kind + " " + name, rows.size()) == null) {
      rows.add(CodeBlock.of("$S", kind + " " + name + " " + place));
    }
  }

  /** Writes a class whose method {@code all} gives each entry's kind, name and place. */
  ClassName write(ClassName name, Output output) {
    TypeSpec.Builder type = Methods.utility(name, "The definitions that code can come from.");
    Methods.addList(type, "rows", ClassName.get(String.class), rows);
    type.addMethod(
        MethodSpec.methodBuilder("all")
            .addModifiers(Modifier.STATIC)
            .returns(ParameterizedTypeName.get(List.class, String.class))
            .addStatement("return rows()")
            .build());
    output.add(name, type);
    return name;
  }
}
