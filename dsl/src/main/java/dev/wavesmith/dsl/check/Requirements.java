package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a processor's tables, descriptors and roles against what {@code requires} asks for. */
final class Requirements {
  private Requirements() {}

  static void check(Name processor, Declarations declarations, Diagnostics diagnostics) {
    for (Item.RequiredName item : declarations.all(Item.RequiredName.class)) {
      if (!(declarations.values.get(item.name().text()) instanceof Item.Callable)) {
        diagnostics.report(lacks(processor, item.name(), "the definition", "define it"));
      }
    }
    for (Item.RequiredRows item : declarations.all(Item.RequiredRows.class)) {
      diagnostics.attempt(() -> checkRows(processor, item, declarations, diagnostics));
    }
  }

  private static void checkRows(
      Name processor, Item.RequiredRows item, Declarations declarations, Diagnostics diagnostics) {
    Name feature = item.feature();
    if (feature != null
        && !declarations.features.contains(declarations.require("feature", feature))) {
      return;
    }
    List<Name> rows = rows(item.kind(), item.name().text(), declarations);
    if (rows == null) {
      throw lacks(
          processor, item.name(), "the " + item.kind(), "add it to the processor's generation");
    }
    List<String> allowed = new ArrayList<>(texts(item.keys()));
    Name source = item.source();
    if (source != null) {
      allowed.addAll(
          switch (source.text()) {
            case "class" -> declarations.declared("class");
            case "instruction" ->
                declarations.callables("instr").stream().map(row -> row.name().text()).toList();
            default ->
                declarations.find(Item.Descriptor.class, source, "descriptor").rows().stream()
                    .map(row -> row.name().text())
                    .toList();
          });
    }
    String owner = "the " + item.kind() + " '" + item.name().text() + "'";
    List<Name> strangers =
        rows.stream()
            .filter(row -> (!item.isOpen() || source != null) && !allowed.contains(row.text()))
            .toList();
    for (Name row : strangers) {
      diagnostics.report(
          new Absence(
              row.span(),
              row.text(),
              "the pipeline knows no row '" + row.text() + "' in " + owner,
              Diagnostics.didYouMean(
                  row.text(),
                  allowed,
                  "remove it, or add it to 'requires' at " + item.name().span())));
    }
    // A misspelled row is the one that is missing.
    for (Name key : strangers.isEmpty() ? item.keys() : List.<Name>of()) {
      if (!texts(rows).contains(key.text())) {
        diagnostics.report(lacks(processor, key, "the row", "add it to " + owner));
      }
    }
  }

  private static @Nullable List<Name> rows(String kind, String name, Declarations declarations) {
    if (kind.equals("descriptor")) {
      return declarations.values.get(name) instanceof Item.Descriptor descriptor
          ? descriptor.rows().stream().map(Item.DescriptorRow::name).toList()
          : null;
    }
    return declarations.tables("table").stream()
        .filter(table -> table.name().text().equals(name))
        .findFirst()
        .map(
            table ->
                table.rows().stream()
                    .map(Item.Row::key)
                    .filter(Name.class::isInstance)
                    .map(Name.class::cast)
                    .toList())
        .orElse(null);
  }

  private static List<String> texts(List<Name> names) {
    return names.stream().map(Name::text).toList();
  }

  private static CheckFailure lacks(Name processor, Name name, String what, String fix) {
    return new Absence(
        name.span(),
        name.text(),
        processor.text() + " lacks " + what + " '" + name.text() + "', which the pipeline needs",
        fix);
  }

  /** Passes see all processors through one interface, so each needs every role, in one form. */
  static void checkRoles(Map<Name, Scope> processors, Diagnostics diagnostics) {
    Map<String, Item.Callable> first = new LinkedHashMap<>();
    Map<String, List<String>> forms = new HashMap<>();
    processors
        .values()
        .forEach(
            scope ->
                scope
                    .declarations
                    .callables("role")
                    .forEach(
                        role ->
                            diagnostics.attempt(
                                () -> {
                                  List<String> form = form(scope.instances(role).get(0));
                                  Item.Callable earlier =
                                      first.computeIfAbsent(role.name().text(), name -> role);
                                  if (!forms
                                      .computeIfAbsent(role.name().text(), name -> form)
                                      .equals(form)) {
                                    throw new CheckFailure(
                                        role.name().span(),
                                        "this role has other operands than at "
                                            + earlier.name().span(),
                                        "give it the same ones in every generation");
                                  }
                                })));
    processors.forEach(
        (processor, scope) ->
            first.values().stream()
                .filter(
                    role ->
                        !(scope.declarations.values.get(role.name().text())
                                instanceof Item.Callable own
                            && own.kind().equals("role")))
                .forEach(
                    role ->
                        diagnostics.report(
                            lacks(
                                processor,
                                role.name(),
                                "the role",
                                "define it for every generation"))));
  }

  private static List<String> form(Signature role) {
    List<String> form = new ArrayList<>();
    role.parameters()
        .forEach(
            operand ->
                form.add(
                    operand.place() + " " + (operand.place() == Place.EXEC ? 0 : operand.width())));
    role.results().forEach(result -> form.add("-> " + result.place() + " " + result.width()));
    return form;
  }
}
