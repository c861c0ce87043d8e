package dev.wavesmith.core.assembly;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.meaning.Bits;

/** Reads a register or constant, with its modifiers, into an instruction's bits. */
final class OperandReader {
  private enum Found {
    NOTHING,
    INVALID,
    SCALAR,
    VECTOR,
    ACCUMULATOR
  }

  private static final int NO_HALF = -1;
  private static final int LITERAL_SOURCE = -1;

  private final Dialect dialect;
  private final Line line;
  private final Reading reading;
  private final Words words;
  private final OperandShape shape;
  private final int start;
  private boolean neg;
  private boolean abs;
  private boolean isInBars;

  // The last register that was read.
  private int first;
  private int dwords;
  private int half;

  OperandReader(Dialect dialect, Line line, Reading reading, OperandShape shape) {
    this.dialect = dialect;
    this.line = line;
    this.reading = reading;
    this.shape = shape;
    words = reading.words;
    start = line.position();
  }

  boolean read() {
    if (shape.isList) {
      return list();
    }
    char lead = line.peek();
    if (lead != '-' && lead != '|' && !line.isAtCall()) {
      return value() && modifiers(false);
    }
    boolean sext = line.takeCall("sext");
    boolean negCall = line.takeCall("neg");
    neg = negCall || takeSign();
    boolean absCall = line.takeCall("abs");
    isInBars = !absCall && line.take('|');
    abs = absCall || isInBars;
    return value()
        && (!isInBars || line.expect('|'))
        && (!absCall || line.expect(')'))
        && (!negCall || line.expect(')'))
        && (!sext || line.expect(')'))
        && modifiers(sext);
  }

  private boolean modifiers(boolean sext) {
    return modifier(shape.neg, neg, "neg")
        && modifier(shape.abs, abs, "abs")
        && modifier(shape.sext, sext, "sext");
  }

  /** A minus sign is a modifier unless it starts a number. */
  private boolean takeSign() {
    int sign = line.position();
    if (line.take('-')) {
      int next = line.position();
      boolean isModifier =
          line.peek() == '|' || (Line.isLetter(line.peek()) && !line.isSymbol(line.name()));
      line.at = isModifier ? next : sign;
      return isModifier;
    }
    return false;
  }

  private boolean modifier(Field bits, boolean isSet, String name) {
    return (bits.isEmpty() ? !isSet : words.set(bits, isSet ? 1 : 0))
        || line.failAt(start, "this operand cannot have the modifier %s", name);
  }

  private boolean refuse(String message) {
    return line.failAt(start, message, "");
  }

  private boolean value() {
    return switch (register()) {
      case INVALID -> false;
      case NOTHING -> isOff() ? off() : constant();
      case SCALAR -> scalar();
      case VECTOR -> vector(false);
      case ACCUMULATOR -> vector(true);
    };
  }

  private boolean isOff() {
    int before = line.position();
    boolean isOff = line.peek() == 'o' && line.name().equals("off");
    line.at = isOff ? line.at : before;
    return isOff;
  }

  private boolean off() {
    if (shape.kind.off() >= 0) {
      return store(shape.kind.off()) && words.set(shape.present, 0);
    }
    return shape.hasVaryingSize() ? size(0) && store(0) : refuse("this operand cannot be off");
  }

  private Found register() {
    int before = line.position();
    int letters = before;
    while (Line.isLetter(line.charAt(letters))) {
      letters++;
    }
    if (letters == before) {
      return Found.NOTHING;
    }
    half = NO_HALF;
    int end = line.digitsEnd(letters);
    boolean isNumbered =
        end == letters ? line.charAt(end) == '[' : !Line.isLetter(line.charAt(end));
    char only = letters == before + 1 ? line.charAt(before) : 0;
    line.at = letters;
    if (isNumbered && (only == 'v' || only == 'a')) {
      int alignment = shape.isUnaligned ? 1 : dialect.vgprAlignment;
      if (!run(dialect.vgprCount, alignment)) {
        return Found.INVALID;
      }
      char suffix = line.charAt(line.at) == '.' ? line.charAt(line.at + 1) : 0;
      half = suffix == 'l' ? 0 : suffix == 'h' ? 1 : NO_HALF;
      line.at += half == NO_HALF ? 0 : 2;
      return only == 'v' ? Found.VECTOR : Found.ACCUMULATOR;
    }
    RegisterNames.Named named =
        isNumbered ? dialect.registers.find(line.slice(before, letters)) : null;
    if (named != null && named.isFile()) {
      boolean isValid = run(named.dwords(), dialect.sgprAlignment);
      first += named.code();
      return isValid ? Found.SCALAR : Found.INVALID;
    }
    line.at = before;
    named = dialect.registers.find(line.name());
    if (named == null || named.isFile()) {
      line.at = before;
      return Found.NOTHING;
    }
    first = named.code();
    dwords = named.dwords();
    return Found.SCALAR;
  }

  /** Reads the number or the range after the name of a register file. */
  private boolean run(int count, int alignment) {
    long low = 0;
    long high;
    if (line.take('[')) {
      if (!line.expression()) {
        return false;
      }
      low = line.number();
      if (line.take(':') && !line.expression()) {
        return false;
      }
      high = line.number();
      if (!line.expect(']')) {
        return false;
      }
    } else {
      while (Line.isDigit(line.charAt(line.at))) {
        low = Math.min(count, 10 * low + line.charAt(line.at++) - '0');
      }
      high = low;
    }
    if (low < 0 || high < low || high >= count) {
      return refuse("there is no such register");
    }
    first = (int) low;
    dwords = (int) (high - low + 1);
    return first % Math.min(Integer.highestOneBit(2 * dwords - 1), alignment) == 0
        || refuse("this run of registers is not aligned");
  }

  private boolean size(int written) {
    if (shape.hasVaryingSize()) {
      reading.expectSize(shape, written, start);
      return true;
    }
    return shape.takesAnySize || Reading.checkSize(line, shape.dwords(words), written, start);
  }

  private boolean store(int code) {
    return (code >>> shape.bits.width == 0 && words.set(shape.bits, code))
        || refuse("this does not go with the rest of the instruction");
  }

  private boolean scalar() {
    OperandKind kind = shape.kind;
    if (shape.fixed >= 0) {
      return first == shape.fixed
          ? size(dwords)
          : refuse("this encoding has a fixed register here");
    } else if (kind.sgpr() < 0) {
      return refuse("this operand cannot be a scalar register");
    }
    int code = kind.sgpr() + (first >> kind.shift());
    if (first >> kind.shift() << kind.shift() != first || code >>> shape.bits.width != 0) {
      return refuse("this operand cannot be that register");
    }
    if (shape.isSource && dialect.isScalarSource(first)) {
      reading.readsScalar(first << Byte.SIZE | dwords);
    }
    return (dwords == RegisterNames.ANY_SIZE || size(dwords))
        && store(code)
        && words.set(shape.present, 1);
  }

  private boolean vector(boolean isAccumulator) {
    OperandKind kind = shape.kind;
    if (kind.vgpr() < 0) {
      return refuse("this operand cannot be a vector register");
    } else if (half != NO_HALF && !shape.namesHalf) {
      return refuse("this operand cannot be half of a register");
    } else if (kind.half() != 0 && first >= kind.half()) {
      return refuse("this encoding cannot name so high a register");
    }
    int code = kind.vgpr() + first + (half == 1 ? kind.half() : 0);
    return file(isAccumulator)
        && size(dwords)
        && store(code)
        && words.set(shape.present, 1)
        && (half == NO_HALF || kind.half() != 0 || modifier(shape.high, half == 1, ".h"));
  }

  private boolean file(boolean isAccumulator) {
    return (shape.accumulator.isEmpty()
            ? isAccumulator == shape.isAlwaysAccumulator
            : words.set(shape.accumulator, isAccumulator ? 1 : 0))
        || refuse("this operand is in the other file of vector registers");
  }

  private boolean list() {
    int places = shape.listPlaces();
    boolean hasBrackets = line.take('[');
    int count = 0;
    do {
      if (register() != Found.VECTOR || half != NO_HALF) {
        return line.fail("expected a vector register", "");
      } else if (count >= places || (dwords > 1 && !(shape.listEndsInRun && count == places - 1))) {
        return refuse("this list does not fit the encoding");
      }
      words.set(shape.listed(count), first);
      count += dwords;
    } while (hasBrackets && line.take(','));
    return (!hasBrackets || line.expect(']')) && size(count);
  }

  private boolean constant() {
    if (!shape.kind.inline() && !shape.kind.literal()) {
      return line.fail("expected a register", "");
    }
    boolean isForced = line.takeCall("lit");
    int before = line.position();
    boolean isNegative = line.take('-');
    double real = line.real();
    if (Double.isNaN(real)) {
      line.at = before;
      if (!((isInBars && !isForced) ? line.term() : line.expression())) {
        return line.overrule("expected a register or a number", "");
      }
    }
    if (isForced && !line.expect(')')) {
      return false;
    }
    boolean mayBeInline = shape.kind.inline() && !isForced;
    // An encoding without modifiers takes their effect on a constant.
    boolean folds = shape.isFloat && shape.neg.isEmpty() && (neg || abs);
    return Double.isNaN(real)
        ? integer(line.number(), mayBeInline, folds && shape.constants.width < Long.SIZE)
        : real(isNegative ? -real : real, mayBeInline, folds);
  }

  private boolean integer(long written, boolean mayBeInline, boolean folds) {
    ConstantType type = shape.constants;
    if (!Constants.fits(written, type.width)) {
      return line.failAt(start, "this does not fit in %s bits", Integer.toString(type.width));
    }
    long value = written;
    if (folds) {
      long sign = 1L << (type.width - 1);
      value = ((abs ? value & ~sign : value) ^ (neg ? sign : 0)) & Bits.ones(type.width);
      abs = neg = false;
    }
    int code = mayBeInline ? dialect.constants.code(type, value) : Constants.NONE;
    if (code != Constants.NONE) {
      return store(code);
    }
    if (type == ConstantType.F16 || type == ConstantType.BF16) {
      return literal((int) (value & Bits.ones(type.width)));
    }
    return Constants.fits(value, 32) ? literal((int) value) : refuse("a literal has 32 bits");
  }

  private boolean real(double written, boolean mayBeInline, boolean folds) {
    ConstantType type = shape.constants;
    double value = written;
    if (folds) {
      value = (abs ? Math.abs(value) : value) * (neg ? -1 : 1);
      abs = neg = false;
    }
    if (type.cannotHold(value)) {
      return refuse("this float is out of the operand's range");
    }
    int code = mayBeInline ? dialect.constants.code(type, value) : Constants.NONE;
    long bits = type.bits(value);
    if (code != Constants.NONE) {
      return store(code);
    } else if (type == ConstantType.B16 || type == ConstantType.B64) {
      return refuse("the literal of this operand is an integer");
    } else if (type == ConstantType.F64 && (int) bits != 0) {
      return refuse("a literal holds only the high 32 bits of a double, and this one has more");
    }
    return literal((int) (type == ConstantType.F64 ? bits >>> Integer.SIZE : bits));
  }

  private boolean literal(int bits) {
    if (!shape.kind.literal()) {
      return refuse("this operand takes only inline constants");
    } else if (!words.set(Words.LITERAL, -1, bits)) {
      return refuse("an instruction has only one literal");
    }
    reading.readsScalar(LITERAL_SOURCE);
    return shape.isAlwaysLiteral() || store(dialect.constants.literalCode);
  }
}
