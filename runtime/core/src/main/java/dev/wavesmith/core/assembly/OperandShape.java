package dev.wavesmith.core.assembly;

import dev.wavesmith.core.machine.OperandKind;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What a register or constant operand can be, and the fields that say what it is. */
final class OperandShape {
  /** The bits of each register in a list. */
  private static final int LIST_BITS = 8;

  private static final Piece NONE = new Piece(Style.PROPERTY, "", Field.NONE, -1, new Piece[0]);

  final String name;

  /** Empty for a fixed register, and for a constant that is always the literal. */
  final Field bits;

  final OperandKind kind;
  final ConstantType constants;

  /** The code of the one register that it can be, or -1. */
  final int fixed;

  // Each is empty where the operand lacks it.
  final Field neg;
  final Field abs;
  final Field sext;
  final Field high;
  final Field present;
  final Field accumulator;

  final boolean isFloat;
  final boolean namesHalf;
  final boolean isAlwaysAccumulator;

  /** Whether its half is written even where a text may leave out the low ones. */
  final boolean needsHalf;

  /** Whether a scalar register here counts towards the form's limit. */
  final boolean isSource;

  /** Whether each register has bits of its own, and whether the last may stand for a run. */
  final boolean isList;

  final boolean listEndsInRun;

  /** Whether the bits do not tell its size, so that a text may give it another. */
  final boolean takesAnySize;

  /** Whether a run of vector registers may start anywhere. */
  final boolean isUnaligned;

  private final Piece size;

  OperandShape(String name, Field bits, Piece[] properties) {
    this.name = name;
    this.bits = bits;
    Map<String, Piece> all =
        Arrays.stream(properties).collect(Collectors.toMap(p -> p.text, p -> p));
    kind =
        new OperandKind(
            number(all, "sgpr"),
            Math.max(0, number(all, "shift")),
            number(all, "vgpr"),
            all.containsKey("inline"),
            all.containsKey("literal"),
            number(all, "off"),
            Math.max(0, number(all, "half")),
            0);
    constants =
        ConstantType.valueOf(
            all.getOrDefault("constants", NONE).parts[0].text.toUpperCase(Locale.ROOT));
    fixed = number(all, "fixed");
    neg = all.getOrDefault("neg", NONE).bits;
    abs = all.getOrDefault("abs", NONE).bits;
    sext = all.getOrDefault("sext", NONE).bits;
    high = all.getOrDefault("high", NONE).bits;
    present = all.getOrDefault("present", NONE).bits;
    accumulator = all.getOrDefault("acc", NONE).bits;
    takesAnySize = all.containsKey("any");
    isUnaligned = all.containsKey("unaligned");
    isFloat = all.containsKey("float");
    namesHalf = all.containsKey("names_half");
    needsHalf = all.containsKey("needs_half");
    isAlwaysAccumulator = all.containsKey("agpr");
    isSource = all.containsKey("source");
    listEndsInRun = all.containsKey("list_and_run");
    isList = listEndsInRun || all.containsKey("list");
    size = all.getOrDefault("dwords", NONE);
  }

  private static int number(Map<String, Piece> properties, String key) {
    return (int) properties.getOrDefault(key, NONE).value;
  }

  /** Whether it is a constant that the literal holds whatever its value. */
  boolean isAlwaysLiteral() {
    return bits.isEmpty() && fixed < 0;
  }

  boolean isOff(Words words) {
    return dwords(words) == 0
        || (present.isEmpty() ? words.get(bits) == kind.off() : words.get(present) == 0);
  }

  boolean isLiteral(int code, Constants table) {
    return isAlwaysLiteral() || (kind.literal() && code == table.literalCode);
  }

  /** Of a code that is no constant. */
  boolean isScalar(int code) {
    return kind.vgpr() < 0 || code < kind.vgpr();
  }

  int scalarRegister(int code) {
    return fixed >= 0 ? fixed : (code - Math.max(0, kind.sgpr())) << kind.shift();
  }

  boolean isAccumulator(Words words) {
    return isAlwaysAccumulator || words.get(accumulator) != 0;
  }

  /** How many registers of a list have bits of their own. */
  int listPlaces() {
    return bits.width / LIST_BITS;
  }

  /** The bits of one register of a list. */
  Field listed(int place) {
    return bits.part(place * LIST_BITS, LIST_BITS);
  }

  /** Whether other fields decide its size. */
  boolean hasVaryingSize() {
    return !size.bits.isEmpty();
  }

  /** Its size in dwords; at 0 it is off. */
  int dwords(Words words) {
    return hasVaryingSize()
        ? size.parts[0].text.charAt((int) words.get(size.bits))
        : (int) size.value;
  }
}
