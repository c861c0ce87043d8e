package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Template.Group;
import dev.wavesmith.dsl.check.Template.Hole;
import dev.wavesmith.dsl.check.Template.Part;
import dev.wavesmith.dsl.check.Template.Text;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.model.Instruction.Aspect;
import dev.wavesmith.dsl.model.Instruction.Slot;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Syntax;
import dev.wavesmith.dsl.model.Syntax.Piece;
import dev.wavesmith.dsl.model.Syntax.Style;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fits a format's template to one instruction, and checks that the text loses no field. */
final class SyntaxChecker {
  private static final Set<String> SEPARATORS = Set.of(",", ", ");

  private final List<Parameter> operands;
  private final List<Slot> slots;

  /** The slots whose bits can be told from the text. */
  private final Set<Slot> shown = new HashSet<>();

  SyntaxChecker(List<Parameter> operands, List<Slot> slots) {
    this.operands = operands;
    this.slots = slots;
  }

  /** Without a template, the text lists the operands that have fields. */
  Syntax check(@Nullable Template template, String instruction) {
    if (template == null) {
      return new Syntax("", plainList());
    }
    List<Piece> pieces = pieces(template.parts());
    for (Slot slot : slots) {
      if (!shown.contains(slot)) {
        String name = operands.get(slot.operand()).name();
        String field =
            slot.aspect() == Aspect.VALUE
                ? name
                : name + "." + slot.aspect().name().toLowerCase(Locale.ROOT);
        throw new Absence(
            template.span(),
            "",
            "this text does not show the field '" + field + "' of " + instruction,
            "add {" + field + "}, or give the instruction's format a syntax of its own");
      }
    }
    return new Syntax(template.suffix(), pieces);
  }

  private List<Piece> plainList() {
    List<Piece> pieces = new ArrayList<>();
    for (int operand = 0; operand < operands.size(); operand++) {
      Slot slot = valueSlot(operand);
      if (slot != null) {
        pieces.add(Piece.text(pieces.isEmpty() ? "" : ", "));
        Style style = slot.kind() == null ? Style.DECIMAL : Style.OPERAND;
        pieces.add(new Piece(style, "", operand, slot.low(), slot.width(), 0, List.of()));
      }
    }
    return pieces;
  }

  /** A hole that vanishes takes a comma with it: the one before it, or else the one after. */
  private List<Piece> pieces(List<Part> parts) {
    List<Piece> pieces = new ArrayList<>();
    boolean owesSeparator = false;
    for (Part part : parts) {
      if (part instanceof Text text) {
        if (!(owesSeparator && SEPARATORS.contains(text.text()))) {
          pieces.add(Piece.text(text.text()));
        }
        owesSeparator = false;
      } else if (part instanceof Group group) {
        pieces.add(Piece.optional(pieces(group.parts())));
      } else {
        Piece piece = piece((Hole) part);
        if (piece != null) {
          pieces.add(piece);
        } else if (!pieces.isEmpty() && SEPARATORS.contains(pieces.get(pieces.size() - 1).text())) {
          pieces.remove(pieces.size() - 1);
        } else {
          owesSeparator = true;
        }
      }
    }
    return pieces;
  }

  private @Nullable Piece piece(Hole hole) {
    String owner = hole.name().split("\\.", 2)[0];
    int operand = operands.stream().map(Parameter::name).toList().indexOf(owner);
    Item.Field field = hole.field();
    if (field == null || hole.isRegister()) {
      return register(hole, operand);
    } else if (operand < 0 && (!owner.equals(hole.name()) || hole.style().equals("label"))) {
      return null;
    }
    Item.Range bits = field.bits();
    slots.stream().filter(slot -> slot.low() == bits.low()).forEach(shown::add);
    if (!hole.word().isEmpty()) {
      return new Piece(
          Style.FLAG, " " + hole.word(), 0, bits.low(), bits.count(), hole.value(), List.of());
    }
    Style style =
        hole.style().isEmpty()
            ? Style.DECIMAL
            : Template.NUMBER_STYLES.contains(hole.style())
                ? Style.valueOf(hole.style().toUpperCase(Locale.ROOT))
                : Style.NAMED;
    Long usual =
        operand < 0 || !owner.equals(hole.name()) ? null : operands.get(operand).fallback();
    return new Piece(
        style,
        style == Style.NAMED ? hole.style() : "",
        0,
        bits.low(),
        bits.count(),
        usual != null ? usual : field.fallback(),
        List.of());
  }

  private @Nullable Piece register(Hole hole, int operand) {
    if (operand < 0) {
      return hole.style().equals("or_off") ? Piece.text("off") : null;
    }
    boolean isWhole = hole.style().equals("whole");
    slots.stream()
        .filter(slot -> slot.operand() == operand && !(isWhole && slot.aspect() == Aspect.HIGH))
        .forEach(shown::add);
    return new Piece(isWhole ? Style.WHOLE : Style.OPERAND, "", operand, 0, 0, 0, List.of());
  }

  private @Nullable Slot valueSlot(int operand) {
    return slots.stream()
        .filter(slot -> slot.operand() == operand && slot.aspect() == Aspect.VALUE)
        .findFirst()
        .orElse(null);
  }
}
