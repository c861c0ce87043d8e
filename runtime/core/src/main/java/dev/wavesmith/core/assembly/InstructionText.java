package dev.wavesmith.core.assembly;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.meaning.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The text of one instruction in some code, or why it has none. */
public final class InstructionText {
  private static final int USUAL_PIECES = 24;

  private final Dialect dialect;
  private final TextForm form;
  private final Words words = new Words();

  /** Only until it is {@link #written}; it serves the next instruction then. */
  private final StringBuilder text;

  private final List<Piece> shown = new ArrayList<>(USUAL_PIECES);
  private final int start;
  private final String written;
  private boolean hasLiteral;
  private boolean namesHalves;
  private @Nullable String problem;
  private int distance;
  private int labelStart = -1;
  private int labelEnd;

  /**
   * The instruction that starts at a dword, or null if no form has its fixed bits. It has a {@link
   * #problem} unless its text assembles to the same bits.
   */
  public static @Nullable InstructionText of(Dialect dialect, int waveSize, int[] code, int start) {
    return of(new InstructionReader(dialect, waveSize), code, start);
  }

  /** The same with a reader that serves many instructions, and checks their texts. */
  public static @Nullable InstructionText of(InstructionReader reader, int[] code, int start) {
    InstructionText closest = null;
    for (TextForm form : reader.dialect.candidates(code[start])) {
      if (form.matches(code, start) && form.existsIn(reader.waveSize)) {
        InstructionText instruction = new InstructionText(reader, form, code, start);
        if (instruction.problem == null) {
          return instruction;
        }
        closest = closest == null ? instruction : closest;
      }
    }
    return closest;
  }

  private InstructionText(InstructionReader reader, TextForm form, int[] code, int start) {
    dialect = reader.dialect;
    text = reader.draft;
    text.setLength(0);
    this.form = form;
    this.start = start;
    System.arraycopy(code, start, words.values, 0, Math.min(form.dwords, code.length - start));
    words.values[Words.LITERAL] = start + form.dwords < code.length ? code[start + form.dwords] : 0;
    words.values[Words.WAVE64] = reader.waveSize / 64;
    namesHalves = dialect.namesLowHalves;
    for (OperandShape operand : form.halfOperands) {
      namesHalves |= needsHalves(operand);
    }
    text.append(form.mnemonic).append(' ');
    boolean isWritten = sequence(form.syntax);
    written = text.toString().strip();
    if (end() > code.length) {
      problem = "the code ends in the middle of it";
    } else if (isWritten) {
      Line line = new Line(written, Map.of());
      int[] again = reader.read(line);
      problem =
          again == null
              ? "'" + text() + "' does not assemble: " + line.error()
              : Arrays.equals(again, 0, again.length, code, start, end())
                  ? null
                  : "it has bits that '" + text() + "' does not have";
    }
  }

  public TextForm form() {
    return form;
  }

  /** Its operands and fields by their names; it must have no {@link #problem}. */
  public InstructionParts parts() {
    return new InstructionParts(dialect, form, words, shown);
  }

  public @Nullable String problem() {
    return problem;
  }

  /** The position of its first dword in the code. */
  public int start() {
    return start;
  }

  /** The position after it and its literal. */
  public int end() {
    return start + form.dwords + (hasLiteral ? 1 : 0);
  }

  /** The position that it branches to. */
  public OptionalInt branchTarget() {
    return labelStart < 0 ? OptionalInt.empty() : OptionalInt.of(end() + distance);
  }

  /** A branch has its distance as a number. */
  public String text() {
    return written;
  }

  /** The text of a branch, with a label for its target. */
  public String text(String label) {
    return new StringBuilder(written).replace(labelStart, labelEnd, label).toString();
  }

  private boolean sequence(Piece whole) {
    boolean showsAll = whole.needsOnePart;
    for (int i = 0; showsAll && i < whole.parts.length; i++) {
      showsAll = hasItsValue(whole.parts[i]);
    }
    for (Piece piece : whole.parts) {
      if (!(showsAll ? sequence(piece) : piece(piece))) {
        return false;
      }
    }
    return true;
  }

  private boolean hasItsValue(Piece piece) {
    return words.get(piece.bits) == piece.value;
  }

  /** An optional part need not repeat which halves the operands name. */
  private boolean isNeedless(Piece piece) {
    return ((words.get(piece.bits) ^ piece.value) & ~words.settledIn(piece.bits)) == 0;
  }

  private boolean piece(Piece piece) {
    shown.add(piece);
    return switch (piece.style) {
      case TEXT -> append(piece.text);
      case OPERAND -> operand(piece.operand());
      case FLAG -> !hasItsValue(piece) || append(piece.text);
      case OPTIONAL -> isNeedless(piece) || sequence(piece);
      case CHOICE -> choice(piece);
      default -> number(piece);
    };
  }

  private boolean append(String more) {
    boolean doublesSpace =
        !more.isEmpty() && more.charAt(0) == ' ' && text.charAt(text.length() - 1) == ' ';
    text.setLength(text.length() - (doublesSpace ? 1 : 0));
    text.append(more);
    return true;
  }

  private boolean refuse(String reason) {
    problem = reason;
    return false;
  }

  private boolean choice(Piece piece) {
    int length = text.length();
    int count = shown.size();
    for (Piece option : piece.parts) {
      if (hasItsValue(option)) {
        shown.add(option);
        if (sequence(option)) {
          return true;
        }
        text.setLength(length);
        shown.subList(count, shown.size()).clear();
      }
    }
    return refuse("'" + piece.text + "' has no name for " + words.get(piece.bits));
  }

  private boolean number(Piece piece) {
    long value = words.get(piece.bits);
    long signed = Bits.signExtend(value, piece.bits.width);
    int first = text.length();
    switch (piece.style) {
      case FROM_ONE -> text.append(value + 1);
      case SIGNED -> text.append(signed);
      case HEX -> text.append(hex(value));
      case SIGNED_HEX -> text.append(hex(signed));
      default -> text.append(value);
    }
    if (piece.style == Style.LABEL) {
      distance = (int) signed;
      labelStart = first;
      labelEnd = text.length();
    }
    return true;
  }

  private static String hex(long value) {
    return (value < 0 ? "-0x" : "0x") + Long.toHexString(Math.abs(value));
  }

  private boolean needsHalves(OperandShape shape) {
    return shape.needsHalf || isHighHalf(shape) || (shape.namesHalf && choosesAnyHalf(shape.high));
  }

  /** Whether the modifier that has an operand's bit for the high half is not at its default. */
  private boolean choosesAnyHalf(Field high) {
    for (Piece piece : form.syntax.parts) {
      if (piece.style == Style.OPTIONAL
          && !hasItsValue(piece)
          && piece.bits.positions().intersects(high.positions())) {
        return true;
      }
    }
    return false;
  }

  private boolean isHighHalf(OperandShape shape) {
    OperandKind kind = shape.kind;
    long number = shape.namesHalf ? words.get(shape.bits) - kind.vgpr() : -1;
    return number >= 0 && (kind.half() != 0 ? number >= kind.half() : words.get(shape.high) != 0);
  }

  private boolean operand(OperandShape shape) {
    int dwords = shape.dwords(words);
    if (shape.isList) {
      return list(shape, dwords);
    }
    int code = (int) words.get(shape.bits);
    if (shape.isOff(words)) {
      return append("off");
    }
    String constant = constant(shape, code);
    String value = constant != null ? constant : register(shape, code, dwords);
    if (value == null) {
      return refuse("its operand '" + shape.name + "' names a register that does not exist");
    }
    boolean isAbsolute = words.get(shape.abs) != 0;
    if (isAbsolute) {
      // Between bars, LLVM forgets that a literal was asked for.
      value = value.startsWith("lit(") ? "abs(" + value + ")" : "|" + value + "|";
    }
    if (words.get(shape.neg) != 0) {
      // A minus sign would make another constant.
      value = constant != null && !isAbsolute ? "neg(" + value + ")" : "-" + value;
    }
    return append(words.get(shape.sext) != 0 ? "sext(" + value + ")" : value);
  }

  private boolean list(OperandShape shape, int dwords) {
    int count = Math.min(dwords, shape.listPlaces());
    for (int i = 0; i < count; i++) {
      int first = (int) words.get(shape.listed(i));
      text.append(i > 0 ? ", " : count > 1 ? "[" : "");
      text.append(RegisterNames.run("v", first, i == count - 1 ? dwords - i : 1));
    }
    return append(count > 1 ? "]" : "");
  }

  private @Nullable String constant(OperandShape shape, int code) {
    Constants constants = dialect.constants;
    if (shape.isLiteral(code, constants)) {
      hasLiteral = true;
      int literal = words.values[Words.LITERAL];
      long value = shape.constants.width < Integer.SIZE ? literal : Integer.toUnsignedLong(literal);
      boolean looksInline =
          shape.kind.inline() && constants.code(shape.constants, value) != Constants.NONE;
      return looksInline ? "lit(" + hex(value) + ")" : hex(value);
    }
    return shape.kind.inline() ? constants.text(shape.constants, code) : null;
  }

  private @Nullable String register(OperandShape shape, int code, int dwords) {
    OperandKind kind = shape.kind;
    if (shape.isScalar(code)) {
      return dialect.registers.name(shape.scalarRegister(code), dwords);
    }
    boolean isHigh = isHighHalf(shape);
    if (isHigh && kind.half() == 0) {
      words.set(shape.high, 1);
    }
    int first = code - kind.vgpr() - (isHigh ? kind.half() : 0);
    String run = RegisterNames.run(shape.isAccumulator(words) ? "a" : "v", first, dwords);
    return isHigh ? run + ".h" : shape.namesHalf && namesHalves ? run + ".l" : run;
  }
}
