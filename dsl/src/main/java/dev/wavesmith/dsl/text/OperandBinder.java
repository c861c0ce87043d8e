package dev.wavesmith.dsl.text;

import dev.wavesmith.core.assembly.Style;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.text.TextFormat.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Makes the piece of an operand from its field and its type. */
final class OperandBinder {
  /** The parts of an operand that its own text shows. */
  static final List<String> PARTS = List.of("neg", "abs", "sext", "high", "present", "acc");

  private final TextFormat format;
  private final Field field;
  private final OperandType type;
  private final List<Piece> properties = new ArrayList<>();

  OperandBinder(TextFormat format, Field field, OperandType type) {
    this.format = format;
    this.field = field;
    this.type = type;
  }

  /** Whether an operand has a part unless its shape says otherwise. */
  static boolean hasPart(TextFormat format, OperandType type, String part) {
    return switch (part) {
      case "neg", "abs" -> type.isFloat();
      case "sext" -> !type.isFloat();
      case "high" -> mayBeHalf(format, type);
      default -> true;
    };
  }

  private static boolean mayBeHalf(TextFormat format, OperandType type) {
    return type.is16Bits() && !type.is("whole") && format.language.setting("halves") != 0;
  }

  /** Adds the bits that the piece sets to {@code used}. */
  Piece bind(BitSet pinned, List<Integer> used) {
    used.addAll(field.bits());
    properties.add(Piece.property("constants", List.of(), List.of(Piece.text(type.constants()))));
    properties.add(
        type.extent().isEmpty()
            ? Piece.property("dwords", type.dwords())
            : format.extents.table(type.extent()));
    OperandKind kind = field.kind();
    if (kind != null) {
      addKind(kind);
    } else if (field.implied().equals(TextFormat.LITERAL)) {
      flag("literal", true);
    } else {
      properties.add(
          Piece.property("fixed", format.language.registers().getOrDefault(field.implied(), 0L)));
    }
    for (String part : PARTS) {
      Field own = format.fields().get(field.name() + "." + part);
      boolean standsApart =
          own == null
              || (part.equals("high")
                  ? !mayBeHalf(format, type)
                  : FieldBits.allIn(pinned, own.bits()))
              || (List.of("neg", "abs").contains(part) && format.shows(own.name()));
      if (own != null && (!standsApart || part.equals("acc"))) {
        properties.add(Piece.property(part, own.bits(), List.of()));
        used.addAll(own.bits());
      }
    }
    flag("float", type.isFloat());
    List.of("agpr", "any", "unaligned", "list", "list_and_run")
        .forEach(word -> flag(word, type.is(word)));
    flag("needs_half", type.is("half"));
    return new Piece(Style.OPERAND, field.name(), field.bits(), 0, properties);
  }

  private void addKind(OperandKind kind) {
    boolean isVector = type.is("vgpr") || type.is("agpr");
    boolean takesConstant = !type.is("no_constant") && !isVector;
    boolean isHalf = mayBeHalf(format, type);
    code("sgpr", isVector || type.is("no_sgpr") ? -1 : kind.sgpr());
    code("shift", kind.shift());
    code("vgpr", type.is("sgpr") ? -1 : kind.vgpr());
    code("off", kind.off());
    code("half", isHalf ? kind.half() : -1);
    flag("inline", kind.inline() && takesConstant);
    flag("literal", kind.literal() && takesConstant && !type.is("no_literal"));
    flag("source", kind.sgpr() >= 0 && kind.vgpr() >= 0);
    flag("names_half", isHalf && format.mayNameHalf(field));
  }

  private void code(String name, int value) {
    if (value >= 0) {
      properties.add(Piece.property(name, value));
    }
  }

  private void flag(String name, boolean holds) {
    code(name, holds ? 1 : -1);
  }
}
