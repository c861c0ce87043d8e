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
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/**
 * Lists the roles and rules of a target. An instruction's origin counts the target's counters and
 * hazards first, and then these. The names go in a class of their own, which only an explanation
 * loads.
 */
final class Catalog {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<CodeBlock> rows = new ArrayList<>();

  Catalog(Model model, Target target) {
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

  static String key(Rule rule) {
    return (rule.root().kind() == Signature.Kind.PSEUDO ? "pseudo " : "select ") + rule.name();
  }

  static String key(Model.Routine role) {
    return "role " + role.signature().name();
  }

  /** The origin of a rule or role on a target that has this code; -1 if it has no such thing. */
  int origin(String key, Target target) {
    Integer number = numbers.get(key);
    return number == null ? -1 : target.counters().size() + target.hazards().size() + number;
  }

  /** The expression for all the rows of a target, given the class that {@link #write} wrote. */
  static CodeBlock rows(Target target, ClassName written) {
    List<String> own = new ArrayList<>();
    target.counters().forEach(counter -> own.add("counter " + counter.name() + " "));
    target.hazards().forEach(hazard -> own.add("hazard " + hazard.name() + " "));
    return CodeBlock.of(
        "$T.concat($L.stream(), $T.all().stream()).toList()",
        Stream.class,
        own.isEmpty() ? CodeBlock.of("$T.<String>of()", List.class) : Methods.strings(own),
        written);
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
  void write(ClassName name, Output output) {
    TypeSpec.Builder type = Methods.utility(name, "The definitions that code can come from.");
    Methods.addList(type, "rows", ClassName.get(String.class), rows);
    type.addMethod(
        MethodSpec.methodBuilder("all")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(ParameterizedTypeName.get(List.class, String.class))
            .addStatement("return rows()")
            .build());
    output.add(name, type);
  }
}
