package dev.wavesmith.emulator.disassembler;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Form.Piece;
import dev.wavesmith.core.tools.Form.Style;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.Decoder;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes one instruction by the syntax of its form. */
public final class InstructionPrinter {
  private final Hardware hardware;
  private final Decoder decoder;
  private final IntFunction<@Nullable String> labels;

  /** Writes each branch's distance as a number. */
  public InstructionPrinter(InstructionSet isa) {
    this(isa, position -> null);
  }

  /** {@code labels} names the positions, in dwords, that have a label. */
  InstructionPrinter(InstructionSet isa, IntFunction<@Nullable String> labels) {
    hardware = isa.hardware();
    decoder = isa.decoder();
    this.labels = labels;
  }

  /** The position, in dwords, that the instruction branches to. */
  static OptionalInt branchTarget(Decoded instruction) {
    for (Piece piece : instruction.form().shape().syntax()) {
      if (piece.style() == Style.LABEL) {
        return OptionalInt.of(instruction.end() + signed(instruction, piece));
      }
    }
    return OptionalInt.empty();
  }

  public String print(Decoded instruction) {
    List<Piece> syntax = instruction.form().shape().syntax();
    String operands = text(instruction, syntax, false);
    // An instruction whose operands are all optional still needs some.
    operands = (operands.isEmpty() ? text(instruction, syntax, true) : operands).strip();
    return instruction.form().mnemonic() + (operands.isEmpty() ? "" : " " + operands);
  }

  private String text(Decoded instruction, List<Piece> pieces, boolean isComplete) {
    StringBuilder text = new StringBuilder();
    for (Piece piece : pieces) {
      text.append(text(instruction, piece, isComplete));
    }
    return text.toString();
  }

  private String text(Decoded instruction, Piece piece, boolean isComplete) {
    int bits = instruction.bits(piece.bits());
    return switch (piece.style()) {
      case TEXT -> piece.text();
      case OPERAND, WHOLE -> operand(instruction, piece);
      case DECIMAL -> Integer.toUnsignedString(bits);
      case SIGNED -> Integer.toString(signed(instruction, piece));
      case HEX -> "0x" + Integer.toHexString(bits);
      case LABEL -> {
        String label = labels.apply(instruction.end() + signed(instruction, piece));
        yield label != null ? label : Integer.toString(bits);
      }
      case NAMED -> named(instruction, piece.text(), bits);
      case FLAG -> bits == piece.value() ? piece.text() : "";
      case OPTIONAL ->
          isComplete || piece.parts().stream().anyMatch(part -> isUnusual(instruction, part))
              ? text(instruction, piece.parts(), isComplete)
              : "";
    };
  }

  private static boolean isUnusual(Decoded instruction, Piece piece) {
    return switch (piece.style()) {
      case TEXT -> false;
      case OPERAND, WHOLE -> instruction.operand(piece.operand()) != Operand.OFF;
      case FLAG -> instruction.bits(piece.bits()) == piece.value();
      default -> instruction.bits(piece.bits()) != piece.value();
    };
  }

  private static int signed(Decoded instruction, Piece piece) {
    return (int) Bits.signExtend(instruction.bits(piece.bits()), piece.bits().width());
  }

  private String named(Decoded instruction, String table, int value) {
    for (Map.Entry<String, Long> row : hardware.table(table).entrySet()) {
      if (row.getValue() == value) {
        return row.getKey();
      }
    }
    throw Decoder.invalid(instruction, "the table '" + table + "' has no name for " + value);
  }

  private String operand(Decoded instruction, Piece piece) {
    int index = piece.operand();
    int operand = instruction.operand(index);
    if (operand == Operand.OFF) {
      return "off";
    }
    boolean isConstant = Operand.isConstant(operand);
    String text = isConstant ? constant(instruction, index) : register(instruction, piece);
    if ((operand & Operand.ABS) != 0) {
      text = "|" + text + "|";
    } else if (isConstant && (operand & Operand.NEG) != 0) {
      // A minus sign would make another constant.
      return "neg(" + text + ")";
    }
    return (operand & Operand.NEG) != 0 ? "-" + text : text;
  }

  private String register(Decoded instruction, Piece piece) {
    int operand = instruction.operand(piece.operand());
    String name =
        decoder.registers().name(Operand.index(operand), Operand.dwords(operand)).orElseThrow();
    boolean namesHalf =
        piece.style() != Style.WHOLE
            && instruction.info().width(piece.operand()) == 16
            && Operand.index(operand) >= Operand.FIRST_VGPR;
    return namesHalf ? name + ((operand & Operand.HIGH) == 0 ? ".l" : ".h") : name;
  }

  private String constant(Decoded instruction, int index) {
    InlineConstants constants = decoder.constants();
    int code = Operand.index(instruction.operand(index));
    long bits = instruction.value(index);
    if (code == constants.literalCode()) {
      String literal = "0x" + Long.toHexString(bits);
      boolean looksInline = constants.code(instruction.info(), index, bits) != InlineConstants.NONE;
      return looksInline ? "lit(" + literal + ")" : literal;
    }
    Double real = hardware.inlineFloats().get(code);
    return real != null
        ? real.toString()
        : Long.toString(Bits.signExtend(bits, instruction.info().width(index)));
  }
}
