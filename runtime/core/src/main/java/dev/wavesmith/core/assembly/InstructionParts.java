package dev.wavesmith.core.assembly;

import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.meaning.Bits;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The operands and fields of one instruction, by their names. It keeps track of those that have
 * been taken, so that its user can refuse an instruction that says more than it has understood.
 */
public final class InstructionParts {
  /** What an operand's bits name. */
  public enum Kind {
    OFF,
    REGISTER,
    /** Its code counts from the first of them. */
    ACCUMULATOR,
    INLINE,
    LITERAL
  }

  /**
   * An operand that the text shows.
   *
   * @param code a register's number as in {@link Operand}, or a constant's operand code
   * @param bits of a constant; of a literal, its 32
   * @param isHigh whether the register's number itself picks its high half
   */
  public record Value(Kind kind, int code, int dwords, long bits, boolean isHigh) {}

  private static final Pattern NAME_BEFORE_NUMBER = Pattern.compile("(\\w+)\\($");
  private static final Set<Style> SIGNED = Set.of(Style.SIGNED, Style.SIGNED_HEX, Style.LABEL);

  private final TextForm form;
  private final Words words;
  private final Map<String, Value> operands = new LinkedHashMap<>();
  private final Map<String, OperandShape> shapes = new HashMap<>();
  private final Map<String, Field> fields = new HashMap<>();
  private final BitSet signBits = new BitSet();
  private final BitSet operandBits = new BitSet();

  /**
   * Those that say something: they differ from their defaults, or the text cannot leave them out.
   */
  private final BitSet untakenBits = new BitSet();

  private final Map<String, Value> untakenOperands = new HashMap<>();

  InstructionParts(Dialect dialect, TextForm form, Words words, List<Piece> shown) {
    this.form = form;
    this.words = words;
    BitSet optional = new BitSet();
    // These only pick a way of writing, or are left out of the text.
    BitSet choosing = new BitSet();
    String before = "";
    for (Piece piece : shown) {
      switch (piece.style) {
        case TEXT, CHOICE, PROPERTY, FLAG -> {}
        case OPERAND -> addOperand(dialect, piece.operand());
        case OPTIONAL ->
            (words.get(piece.bits) == piece.value ? choosing : optional).or(piece.bits.positions());
        case CASE -> (isOnlyWords(piece) ? untakenBits : choosing).or(piece.bits.positions());
        default -> addNumber(piece, before);
      }
      before = piece.style == Style.TEXT ? piece.text : "";
    }
    untakenBits.andNot(optional);
    for (int bit = 0; bit < form.dwords * Integer.SIZE; bit++) {
      int word = bit / Integer.SIZE;
      if (((words.values[word] ^ form.start.values[word]) >>> bit & 1) != 0) {
        untakenBits.set(bit);
      }
    }
    untakenBits.andNot(choosing);
    untakenBits.andNot(operandBits);
    for (Piece field : form.fields) {
      BitSet own = field.bits.positions();
      if (!own.isEmpty() && !own.intersects(operandBits)) {
        fields.put(field.text.replace('.', '_'), field.bits);
      }
    }
  }

  private static boolean isOnlyWords(Piece option) {
    return Arrays.stream(option.parts).allMatch(part -> part.style == Style.TEXT);
  }

  private void addNumber(Piece number, String before) {
    untakenBits.or(number.bits.positions());
    if (SIGNED.contains(number.style)) {
      signBits.set(number.bits.position(number.bits.width - 1));
    }
    Matcher name = NAME_BEFORE_NUMBER.matcher(before);
    if (name.find()) {
      fields.put(name.group(1), number.bits);
    }
  }

  private void addOperand(Dialect dialect, OperandShape shape) {
    Value value = value(dialect, shape);
    operands.put(shape.name, value);
    shapes.put(shape.name, shape);
    if (value.kind() != Kind.OFF) {
      untakenOperands.put(shape.name, value);
    }
    // A list has no one number, so its bits stay untaken.
    (shape.isList ? untakenBits : operandBits).or(shape.bits.positions());
    operandBits.or(shape.accumulator.positions());
    operandBits.or(shape.present.positions());
  }

  private Value value(Dialect dialect, OperandShape shape) {
    OperandKind kind = shape.kind;
    int dwords = shape.dwords(words);
    int code = (int) words.get(shape.bits);
    OptionalLong inline =
        kind.inline() ? dialect.constants.bits(shape.constants, code) : OptionalLong.empty();
    if (shape.isOff(words)) {
      return new Value(Kind.OFF, 0, 0, 0, false);
    } else if (shape.isLiteral(code, dialect.constants)) {
      long literal = Integer.toUnsignedLong(words.values[Words.LITERAL]);
      return new Value(Kind.LITERAL, dialect.constants.literalCode, dwords, literal, false);
    } else if (inline.isPresent()) {
      return new Value(Kind.INLINE, code, dwords, inline.getAsLong(), false);
    } else if (shape.isScalar(code)) {
      return new Value(Kind.REGISTER, shape.scalarRegister(code), dwords, 0, false);
    }
    int number = code - kind.vgpr();
    if (shape.isAccumulator(words)) {
      return new Value(Kind.ACCUMULATOR, number, dwords, 0, false);
    }
    int half = shape.namesHalf && number >= kind.half() ? kind.half() : 0;
    return new Value(Kind.REGISTER, Operand.FIRST_VGPR + number - half, dwords, 0, half != 0);
  }

  public boolean hasOperand(String name) {
    return operands.containsKey(name);
  }

  /** An operand that the text does not show is off. */
  public Value takeOperand(String name) {
    untakenOperands.remove(name);
    return operands.getOrDefault(name, new Value(Kind.OFF, 0, 0, 0, false));
  }

  /** The vector registers of a run or a list, as in {@link Operand}; none for any other operand. */
  public int[] takeVectorRegisters(String name) {
    OperandShape shape = shapes.get(name);
    Value value = takeOperand(name);
    if (shape == null || !shape.isList) {
      boolean isRun = value.kind() == Kind.REGISTER && value.code() >= Operand.FIRST_VGPR;
      return IntStream.range(value.code(), value.code() + (isRun ? value.dwords() : 0)).toArray();
    }
    take(shape.bits);
    int last = shape.listPlaces() - 1;
    return IntStream.range(0, value.dwords())
        .map(i -> listed(shape, Math.min(i, last)) + Math.max(0, i - last))
        .toArray();
  }

  private int listed(OperandShape list, int index) {
    return Operand.FIRST_VGPR + (int) words.get(list.listed(index));
  }

  /** Whether an operand may go on beyond the size that its text shows. */
  public boolean isOpenEnded(String name) {
    OperandShape shape = shapes.get(name);
    return shape != null && shape.takesAnySize;
  }

  /** The part {@code a.neg} of an operand is the field {@code a_neg}. */
  public boolean hasField(String name) {
    return fields.containsKey(name);
  }

  /** Whether the text can give a field more than one value. */
  public boolean isFree(String name) {
    Field bits = fields.get(name);
    return bits != null && form.start.settledIn(bits) != Bits.ones(bits.width);
  }

  /** With its sign, if the text shows one; 0 if there is no such field. */
  public long field(String name) {
    Field bits = fields.getOrDefault(name, Field.NONE);
    return !bits.isEmpty() && signBits.get(bits.position(bits.width - 1))
        ? Bits.signExtend(words.get(bits), bits.width)
        : words.get(bits);
  }

  public long takeField(String name) {
    take(fields.getOrDefault(name, Field.NONE));
    return field(name);
  }

  private void take(Field bits) {
    untakenBits.andNot(bits.positions());
  }

  public boolean isAllTaken() {
    return untakenOperands.isEmpty() && untakenBits.isEmpty();
  }
}
