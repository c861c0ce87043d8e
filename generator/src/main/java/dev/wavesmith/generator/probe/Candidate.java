package dev.wavesmith.generator.probe;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.text.FieldBits;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextFormat.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An opcode of a format, and what LLVM has shown of it. */
final class Candidate {
  /** What a text shows of one operand; {@code dwords} is 0 if nothing. */
  record Seen(char file, int dwords, boolean isHalf, boolean isValid) {}

  /** No operand gets the register that is spelled like the modifier a16. */
  private static final Pattern REGISTER =
      Pattern.compile("\\b(?!a16\\b)([vas])(?:\\[(\\d+):(\\d+)]|(\\d+)\\b)(\\.[lh])?(/\\*)?");

  // Each operand has registers of its own, by which it is known in a text.
  private static final int FIRST_REGISTER = 8;
  private static final int VGPRS_EACH = 20;
  private static final int SGPRS_EACH = 16;
  private static final int LIST_BITS = 8;

  final TextFormat format;
  final int opcode;
  final List<Field> operands;

  private final List<Field> scalarOperands;

  /** Bits that decode, and their text. */
  BitSet start;

  String startText = "";

  /** Of the operands that it has. */
  final Map<String, OperandFacts> facts = new LinkedHashMap<>();

  /** An instance that assembles, with a register in each operand. */
  @Nullable Sample base;

  /** How many places of a list LLVM lets it fill. */
  int listPlaces = 1;

  boolean isOnlyWave32;
  boolean hasOneScalarSource;
  final List<Sample> samples = new ArrayList<>();

  /** By modifier, the samples in which it differs from the base. */
  final Map<String, List<Sample>> varied = new LinkedHashMap<>();

  final Set<String> freeModifiers = new HashSet<>();

  Candidate(TextFormat format, List<Field> operands, int opcode) {
    this.format = format;
    this.operands = operands;
    this.opcode = opcode;
    scalarOperands = operands.stream().filter(operand -> kind(operand).sgpr() >= 0).toList();
    start = format.defaults();
    FieldBits.set(start, format.opcodeBits(), opcode);
  }

  Sample base() {
    return Objects.requireNonNull(base);
  }

  String mnemonic() {
    String written = startText.split("\\s", 2)[0];
    return written.substring(
        0, written.length() - (written.endsWith(format.suffix()) ? format.suffix().length() : 0));
  }

  static BitSet with(BitSet bits, List<Integer> field, long value) {
    BitSet changed = (BitSet) bits.clone();
    FieldBits.set(changed, field, value);
    return changed;
  }

  static OperandKind kind(Field operand) {
    return Objects.requireNonNull(operand.kind());
  }

  /** {@code skew} moves the operand's registers to another bank. */
  BitSet withVgpr(BitSet bits, Field operand, int skew) {
    return withVgprs(bits, operand, skew, listPlaces);
  }

  boolean hasList() {
    return operands.stream().anyMatch(operand -> format.isList(operand.name()));
  }

  /** The most registers that the bits of an operand can name one by one. */
  int places(Field operand) {
    return format.isList(operand.name()) ? operand.bits().size() / LIST_BITS : 1;
  }

  BitSet withVgprs(BitSet bits, Field operand, int skew, int places) {
    int first = FIRST_REGISTER + VGPRS_EACH * operands.indexOf(operand) + skew;
    BitSet changed = present(bits, operand);
    int each = format.isList(operand.name()) ? LIST_BITS : operand.bits().size();
    for (int at = 0; at < Math.min(operand.bits().size(), each * places); at += each) {
      FieldBits.set(changed, operand.bits().subList(at, at + each), kind(operand).vgpr() + first++);
    }
    return changed;
  }

  BitSet withSgpr(BitSet bits, Field operand) {
    int first = FIRST_REGISTER + SGPRS_EACH * scalarOperands.indexOf(operand);
    return with(
        present(bits, operand),
        operand.bits(),
        kind(operand).sgpr() + (first >> kind(operand).shift()));
  }

  private BitSet present(BitSet bits, Field operand) {
    Field present = format.fields().get(operand.name() + ".present");
    return with(bits, present == null ? List.of() : present.bits(), 1);
  }

  Seen seen(String text, Field operand) {
    Seen seen = new Seen(' ', 0, false, true);
    for (Matcher register = REGISTER.matcher(text); register.find(); ) {
      char file = register.group(1).charAt(0);
      boolean isRun = register.group(4) == null;
      int first = Integer.parseInt(register.group(isRun ? 2 : 4));
      int last = isRun ? Integer.parseInt(register.group(3)) : first;
      int index = (file == 's' ? scalarOperands : operands).indexOf(operand);
      if (index >= 0
          && Math.floorDiv(first - FIRST_REGISTER, file == 's' ? SGPRS_EACH : VGPRS_EACH)
              == index) {
        seen =
            new Seen(
                file,
                seen.dwords() + last - first + 1,
                register.group(5) != null,
                register.group(6) == null);
      }
    }
    return seen;
  }
}
