package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Checks the names that become Java: each must be valid there, and stay apart from the others. */
public final class JavaNames {
  /** The classes that generated code declares or names. */
  public static final Set<String> CLASSES =
      Set.of(
          "Bits",
          "Builder",
          "Floats",
          "FlowBuilder",
          "Folder",
          "Functions",
          "IllegalArgumentException",
          "IllegalStateException",
          "List",
          "ArrayList",
          "Long",
          "Nir",
          "NirBuilder",
          "Nullable",
          "Object",
          "OpTable",
          "Ops",
          "Override",
          "PossibleBits",
          "Rewriter",
          "Rewrites",
          "String",
          "UpperBounds");

  private static final Set<String> OBJECT_METHODS =
      Set.of(
          "clone",
          "equals",
          "finalize",
          "getClass",
          "hashCode",
          "notify",
          "notifyAll",
          "toString",
          "wait");

  /** What the builder of NIR has beside a method for each operation and function. */
  public static final Set<String> BUILDER_METHODS =
      Set.of(
          "admits",
          "allLanesActive",
          "atMost",
          "beginBlock",
          "beginElse",
          "beginIf",
          "beginLoop",
          "bitsOfOperands",
          "bool",
          "build",
          "constant",
          "describe",
          "end",
          "exit",
          "expectUses",
          "fold",
          "forbid",
          "forbidden",
          "int32",
          "isReachable",
          "loopPhi",
          "lowerWith",
          "maySet",
          "nir",
          "phi",
          "retract",
          "fired",
          "recordRulesIn",
          "setRewrites",
          "select",
          "setAllLanesActive",
          "setNext",
          "simplify",
          "start",
          "undefined");

  /** The opcodes that the runtime defines, in the order of their numbers. */
  public static final List<String> STRUCTURAL =
      List.of("nop", "const", "undef", "phi", "if", "else", "block", "loop", "end", "exit");

  private final Diagnostics diagnostics;

  /** Who has each Java name, by the class that holds it. */
  private final Map<String, Name> owners = new HashMap<>();

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  JavaNames(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** The name of a constant. */
  public static String constant(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  /** The camel-case name of a public method or parameter. */
  public static String member(String name) {
    StringBuilder camel = new StringBuilder();
    for (String word : name.split("_+", -1)) {
      camel.append(
          camel.isEmpty() || word.isEmpty()
              ? word
              : Character.toUpperCase(word.charAt(0)) + word.substring(1));
    }
    return SourceVersion.isName(camel) && !"yield".contentEquals(camel)
        ? camel.toString()
        : camel + "Value";
  }

  /** Checks the callables of a scope; those that several scopes share may come again. */
  void checkCallables(Scope scope) {
    for (Item.Callable item : scope.declarations.all(Item.Callable.class)) {
      boolean isNew = seen.add(item);
      switch (item.kind()) {
        case "op", "intrinsic", "function", "pseudo" -> checkBuilt(item, isNew, scope);
        case "instr" -> {
          if (isNew) {
            claim("instructions", item.name(), constant(item.name().text()), List.of("SHAPES"));
          }
        }
        case "role" -> claim("roles", item.name(), member(item.name().text()), OBJECT_METHODS);
        default -> {}
      }
    }
  }

  private void checkBuilt(Item.Callable item, boolean isNew, Scope scope) {
    Name name = item.name();
    boolean isOpcode = !item.kind().equals("function") && !item.kind().equals("pseudo");
    if (isNew && !item.kind().equals("pseudo")) {
      List<String> structural = isOpcode ? STRUCTURAL : List.of();
      claim("builder", name, member(name.text()), BUILDER_METHODS, OBJECT_METHODS, structural);
    }
    List<String> reserved = isOpcode ? List.of("TABLE") : List.of();
    diagnostics.attempt(
        () -> {
          try {
            List<Signature> instances = scope.instances(item);
            if (seen.add(instances)) {
              instances.forEach(own -> claim("instances", name, constant(own.id()), reserved));
            }
          } catch (Scope.NeedsGeneration expected) {
            // Each target checks it instead.
          }
        });
  }

  /** Checks what only the top level can define. */
  void checkShared(Declarations all) {
    for (Item.Declared item : all.all(Item.Declared.class)) {
      if (item.kind().equals("class")) {
        claim("classes", item.name(), constant(item.name().text()), List.of("NAMES"));
      } else if (item.kind().equals("param")) {
        claim("params", item.name(), member(item.name().text()), OBJECT_METHODS);
      }
    }
    for (Item.Enumeration item : all.all(Item.Enumeration.class)) {
      claimClass("enumerations", item.name());
      item.members()
          .forEach(
              member ->
                  claim(
                      "enum " + item.name().text(),
                      member,
                      constant(member.text()),
                      List.of("NAMES")));
    }
    for (Item.Spirv table : all.spirv) {
      claimClass("spirv", table.name());
      table
          .rows()
          .forEach(
              row ->
                  claim(
                      "spirv " + table.name().text(),
                      row.name(),
                      row.name().text(),
                      CLASSES,
                      List.of("dev", "java")));
    }
    all.all(Item.Generation.class)
        .forEach(item -> claim("processors", item.name(), constant(item.name().text())));
  }

  /** Some file systems do not tell upper from lower case. */
  private void claimClass(String space, Name name) {
    if (!Character.isUpperCase(name.text().charAt(0))) {
      diagnostics.report(
          name.span(),
          "'" + name.text() + "' becomes a Java class",
          "start its name with a capital letter");
    }
    claim(space, name, constant(name.text()), CLASSES.stream().map(JavaNames::constant).toList());
  }

  @SafeVarargs
  private void claim(String space, Name name, String javaName, Collection<String>... reserved) {
    boolean isTaken = !Character.isLetter(name.text().charAt(0)) || !SourceVersion.isName(javaName);
    for (Collection<String> names : reserved) {
      isTaken |= names.contains(javaName);
    }
    Name earlier = owners.putIfAbsent(space + " " + javaName, name);
    if (isTaken) {
      diagnostics.report(
          name.span(),
          "generated Java cannot use the name '" + name.text() + "'",
          "choose another one that starts with a letter");
    } else if (earlier != null && !earlier.text().equals(name.text())) {
      diagnostics.report(
          name.span(),
          "'"
              + name.text()
              + "' and '"
              + earlier.text()
              + "' ("
              + earlier.span()
              + ") get the same name in Java",
          "make them differ in more than case, underscores and widths");
    }
  }
}
