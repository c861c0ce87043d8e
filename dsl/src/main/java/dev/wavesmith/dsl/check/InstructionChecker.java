package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Instruction.OperandKind;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Works out the instructions of a target: those that have an opcode in one of its formats. */
final class InstructionChecker {
  private static final List<String> KIND_KEYS =
      List.of("sgpr", "shift", "vgpr", "inline", "literal", "off", "half");

  private final Scope scope;
  private final Declarations declarations;
  private final Diagnostics diagnostics;
  private final Set<String> registers;
  private final Map<String, OperandKind> kinds = new HashMap<>();
  private final Map<String, Layout> layouts = new LinkedHashMap<>();
  private final Map<String, Template> templates = new HashMap<>();
  private final Map<String, List<Encoding>> encodings = new HashMap<>();

  InstructionChecker(Scope scope, Set<String> registers, Diagnostics diagnostics) {
    this.scope = scope;
    this.registers = registers;
    this.diagnostics = diagnostics;
    declarations = scope.declarations;
  }

  Map<String, Instruction> check() {
    declarations
        .tables("operand")
        .forEach(table -> diagnostics.attempt(() -> kinds.put(table.name().text(), kind(table))));
    for (Item.Format format : declarations.all(Item.Format.class)) {
      diagnostics.attempt(
          () ->
              layouts.put(
                  format.name().text(), FormatChecker.check(format, declarations, diagnostics)));
    }
    declarations
        .opcodeTables
        .values()
        .forEach(
            name ->
                diagnostics.attempt(() -> declarations.find(Item.Format.class, name, "format")));
    for (Item.Syntax syntax : declarations.all(Item.Syntax.class)) {
      diagnostics.attempt(() -> declarations.find(Item.Format.class, syntax.name(), "format"));
    }
    for (Layout layout : layouts.values()) {
      diagnostics.attempt(() -> readTemplate(layout));
      rows(layout.name()).forEach(row -> diagnostics.attempt(() -> encode(layout, row, 0)));
      layout
          .rows(Item.Includes.class)
          .forEach(included -> diagnostics.attempt(() -> include(layout, included)));
    }
    Map<String, Instruction> instructions = new LinkedHashMap<>();
    for (Item.Callable item : declarations.callables("instr")) {
      List<Encoding> own = encodings.get(item.name().text());
      if (own != null) {
        diagnostics.attempt(() -> instructions.put(item.name().text(), instruction(item, own)));
      }
    }
    reportClashes(List.copyOf(instructions.values()));
    return instructions;
  }

  /** A format without a syntax of its own is written like its parent. */
  private void readTemplate(Layout layout) {
    Set<String> tables = new TreeSet<>();
    declarations.tables("table").forEach(table -> tables.add(table.name().text()));
    Map<String, Item.Syntax> own = new HashMap<>();
    declarations.all(Item.Syntax.class).forEach(syntax -> own.put(syntax.name().text(), syntax));
    layout.lineage().stream()
        .filter(own::containsKey)
        .findFirst()
        .map(own::get)
        .ifPresent(syntax -> templates.put(layout.name(), Template.parse(syntax, layout, tables)));
  }

  private OperandKind kind(Item.Table table) {
    Map<String, Long> rows =
        TargetChecker.byName(table.rows(), scope, KIND_KEYS, "property of an operand kind named");
    return new OperandKind(
        rows.getOrDefault("sgpr", -1L).intValue(),
        rows.getOrDefault("shift", 0L).intValue(),
        rows.getOrDefault("vgpr", -1L).intValue(),
        rows.getOrDefault("inline", 0L) != 0,
        rows.getOrDefault("literal", 0L) != 0,
        rows.getOrDefault("off", -1L).intValue(),
        rows.getOrDefault("half", 0L).intValue());
  }

  private List<Item.OpcodeRow> rows(String format) {
    return List.copyOf(declarations.opcodes.getOrDefault(format, Map.of()).values());
  }

  private void include(Layout layout, Item.Includes included) {
    declarations.find(Item.Format.class, included.format(), "format");
    for (Item.OpcodeRow row : rows(included.format().text())) {
      diagnostics.attempt(
          () -> {
            try {
              encode(layout, row, included.offset());
            } catch (EncodingChecker.DoesNotBind expected) {
              // A format includes only the instructions whose operands it has fields for.
            }
          });
    }
  }

  private void encode(Layout layout, Item.OpcodeRow row, int opcodeOffset) {
    if (!(scope.lookUp(row.instruction()) instanceof Item.Callable item
        && item.kind().equals("instr"))) {
      throw Declarations.unknown(
          row.instruction(),
          "instruction",
          declarations.callables("instr").stream().map(i -> i.name().text()).toList());
    }
    if (!item.generics().isEmpty()) {
      throw new CheckFailure(
          item.name().span(), "an instruction has fixed widths", "write the family with 'each'");
    }
    Encoding encoding =
        new EncodingChecker(layout, row, scope.instances(item).get(0))
            .bind(opcodeOffset, scope, kinds, registers, templates.get(layout.name()));
    encodings.computeIfAbsent(item.name().text(), name -> new ArrayList<>()).add(encoding);
  }

  private Instruction instruction(Item.Callable item, List<Encoding> own) {
    Signature signature = scope.instances(item).get(0);
    Set<String> classes = new TreeSet<>();
    item.traits().stream()
        .filter(trait -> !trait.text().equals("commutative"))
        .forEach(trait -> classes.add(declarations.require("class", trait)));
    layouts.values().stream()
        .filter(
            layout -> own.stream().anyMatch(encoding -> encoding.format().equals(layout.name())))
        .forEach(layout -> classes.addAll(layout.classes()));
    own.sort(Comparator.comparingInt(encoding -> encoding.fixedMask().size()));
    if (!own.get(own.size() - 1).fixedRegisters().isEmpty()) {
      throw new CheckFailure(
          item.name().span(),
          "every encoding of this instruction needs a fixed register",
          "give it an opcode in a format with a field for that operand");
    }
    Meaning[] meaning = {null};
    diagnostics.attempt(() -> meaning[0] = MeaningChecker.check(item, signature, scope));
    return new Instruction(signature, classes, own, meaning[0]);
  }

  private void reportClashes(List<Instruction> instructions) {
    List<Encoding> seen = new ArrayList<>();
    List<String> owners = new ArrayList<>();
    for (Instruction instruction : instructions) {
      for (Encoding encoding : instruction.encodings()) {
        for (int i = 0; i < seen.size(); i++) {
          if (EncodingChecker.clash(encoding, seen.get(i))) {
            diagnostics.report(
                encoding.span(),
                "'%s' in %s has the same encoding as '%s' (%s)"
                    .formatted(
                        instruction.name(), encoding.format(), owners.get(i), seen.get(i).span()),
                "check both opcode numbers, or drop the instruction that this generation lacks");
          }
        }
        seen.add(encoding);
        owners.add(instruction.name());
      }
    }
  }
}
