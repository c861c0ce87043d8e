package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Works out the instructions of a target: those that have an opcode in one of its formats. */
final class InstructionChecker {
  /** The encoder numbers them with three bits. */
  private static final int MAX_ENCODINGS = 8;

  private final Scope scope;
  private final Declarations declarations;
  private final Diagnostics diagnostics;
  private final Set<String> registers;
  private final OperandKinds kinds;
  private final List<Item.Variant> variants;
  private final Map<String, Layout> layouts = new LinkedHashMap<>();
  private final Map<String, String> suffixes = new HashMap<>();
  private final Map<String, List<Encoding>> encodings = new HashMap<>();

  /** The instructions that lost an encoding to an error. */
  private final Set<String> broken = new HashSet<>();

  private boolean isComplete;

  InstructionChecker(
      Scope scope, Set<String> registers, OperandKinds kinds, Diagnostics diagnostics) {
    this.kinds = kinds;
    isComplete = diagnostics.isAllRead();
    this.scope = scope;
    this.registers = registers;
    this.diagnostics = diagnostics;
    declarations = scope.declarations;
    variants = declarations.all(Item.Variant.class);
  }

  InstructionSet check() {
    for (Item.Format format : declarations.all(Item.Format.class)) {
      if (!attempt(
          () ->
              layouts.put(
                  format.name().text(), FormatChecker.check(format, declarations, diagnostics)))) {
        markBroken(format.name().text());
        format.rows().stream()
            .filter(Item.Includes.class::isInstance)
            .forEach(row -> markBroken(((Item.Includes) row).format().text()));
      }
    }
    for (Name name : declarations.opcodeTables.values()) {
      if (!attempt(() -> declarations.find(Item.Format.class, name, "format"))) {
        markBroken(name.text());
      }
    }
    for (Item.Syntax syntax : declarations.all(Item.Syntax.class)) {
      suffixes.put(syntax.name().text(), syntax.suffix());
      diagnostics.attempt(() -> declarations.find(Item.Format.class, syntax.name(), "format"));
    }
    for (Layout layout : layouts.values()) {
      rows(layout.name())
          .forEach(row -> attempt(row, () -> encode(layout, numbered(row, layout), 0)));
      layout
          .rows(Item.Includes.class)
          .forEach(included -> attempt(() -> include(layout, included)));
    }
    Map<String, Instruction> instructions = new LinkedHashMap<>();
    for (Item.Callable item : declarations.callables("instr")) {
      List<Encoding> own = encodings.get(item.name().text());
      if (own != null && !broken.contains(item.name().text())) {
        attempt(() -> instructions.put(item.name().text(), instruction(item, own)));
      }
    }
    reportClashes(List.copyOf(instructions.values()));
    return new InstructionSet(instructions, isComplete, List.copyOf(layouts.values()));
  }

  /** Runs a check whose failure takes instructions away. */
  private boolean attempt(Runnable check) {
    boolean passed = diagnostics.attempt(check);
    isComplete &= passed;
    return passed;
  }

  private void attempt(Item.OpcodeRow row, Runnable check) {
    if (!attempt(check)) {
      broken.add(row.instruction().text());
    }
  }

  private void markBroken(String format) {
    rows(format).forEach(row -> broken.add(row.instruction().text()));
  }

  /** A format without a syntax of its own is written like its parent. */
  private String suffix(Layout layout) {
    return layout.lineage().stream()
        .map(suffixes::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
  }

  private List<Item.OpcodeRow> rows(String format) {
    return List.copyOf(declarations.opcodes.getOrDefault(format, Map.of()).values());
  }

  /** A row without a number takes that of its mnemonic, or of a variant, in a related format. */
  private Item.OpcodeRow numbered(Item.OpcodeRow row, Layout layout) {
    if (row.hasNumber()) {
      return row;
    }
    Name spelling = row.spelling();
    for (Item.MnemonicRow mnemonic : declarations.mnemonics.rows(spelling.text())) {
      for (Item.Includes place : places(mnemonic.head())) {
        Layout own = layouts.get(place.format().text());
        if (own != null && own.sharesOpcodesWith(layout)) {
          Expr number = new Expr.Int(spelling.span(), mnemonic.opcode() + place.offset());
          return new Item.OpcodeRow(row.instruction(), spelling, number, row.fixed());
        }
      }
    }
    throw new Absence(
        spelling.span(),
        spelling.text(),
        "no 'mnemonics' row gives '" + spelling.text() + "' a number in " + layout.root(),
        "write '= number', or drop the instruction that this generation lacks");
  }

  /** The formats that some mnemonics are in, each with what it adds to their numbers. */
  private List<Item.Includes> places(Item.MnemonicHead head) {
    List<Item.Includes> places = new ArrayList<>(List.of(new Item.Includes(head.format(), 0)));
    for (Item.Variant variant : variants) {
      if (variant.of().text().equals(head.format().text())
          && head.options().stream().anyMatch(o -> o.name().text().equals(variant.name().text()))) {
        places.addAll(variant.formats());
      }
    }
    return places;
  }

  private void include(Layout layout, Item.Includes included) {
    declarations.find(Item.Format.class, included.format(), "format");
    for (Item.OpcodeRow row : rows(included.format().text())) {
      attempt(
          row,
          () -> {
            try {
              encode(
                  layout,
                  numbered(row, layouts.getOrDefault(included.format().text(), layout)),
                  included.offset());
            } catch (EncodingChecker.DoesNotBind expected) {
              // A format includes only the instructions whose operands it has fields for.
            }
          });
    }
  }

  private void encode(Layout layout, Item.OpcodeRow row, int opcodeOffset) {
    Item.Callable item = scope.instructionNamed(row.instruction());
    Encoding encoding =
        new EncodingChecker(layout, row, scope.instances(item).get(0))
            .bind(opcodeOffset, scope, kinds, registers, suffix(layout));
    encodings.computeIfAbsent(item.name().text(), name -> new ArrayList<>()).add(encoding);
  }

  private Instruction instruction(Item.Callable item, List<Encoding> own) {
    Signature signature = scope.instances(item).get(0);
    Set<String> classes = scope.classesOf(item);
    for (Encoding encoding : own) {
      classes.addAll(Objects.requireNonNull(layouts.get(encoding.format())).classes());
    }
    own.sort(Comparator.comparingInt(encoding -> encoding.fixedMask().size()));
    if (own.size() > MAX_ENCODINGS) {
      throw new CheckFailure(
          item.name().span(),
          "this instruction has more than " + MAX_ENCODINGS + " encodings",
          "split it into instructions that share a spelling");
    }
    if (!own.get(own.size() - 1).fixedRegisters().isEmpty()) {
      throw !isComplete
          ? new Consequence(item.name().span())
          : new CheckFailure(
              item.name().span(),
              "every encoding of this instruction needs a fixed register",
              "give it an opcode in a format with a field for that operand");
    }
    Meaning[] meaning = {null};
    diagnostics.attempt(() -> meaning[0] = MeaningChecker.check(item, signature, scope));
    Instruction instruction = new Instruction(signature, classes, own, meaning[0]);
    own.subList(0, own.size() - 1).forEach(encoding -> checkGeneralTakesAll(instruction, encoding));
    return instruction;
  }

  private void checkGeneralTakesAll(Instruction instruction, Encoding shorter) {
    List<Signature.Parameter> operands = instruction.operands();
    for (int i = 0; i < operands.size(); i++) {
      String extra =
          EncodingChecker.beyond(shorter, instruction.general(), i, operands.get(i).width());
      if (extra != null) {
        diagnostics.report(
            shorter.span(),
            "the operand '%s' can be %s in %s, but not in %s, the longest encoding"
                .formatted(
                    operands.get(i).name(),
                    extra,
                    shorter.format(),
                    instruction.general().format()),
            "widen that format's field, or make the two encodings separate instructions");
      }
    }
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
