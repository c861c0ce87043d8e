package dev.wavesmith.generator.probe;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What is known of an operand, from one encoding or several. */
final class OperandFacts {
  /** Something that an operand can be. */
  enum Choice {
    VGPR,
    SGPR,
    INLINE,
    LITERAL
  }

  // Constants whose encoding tells the types apart.
  static final String HALF_F16 = "0x3800";
  static final String HALF_BF16 = "0x3f00";
  static final String HALF_F32 = "0x3f000000";
  static final String HALF_TWICE = "0x38003800";
  static final String HALF_F64 = "0x3fe0000000000000";
  static final String MINUS_ONE_16 = "0xffff";
  static final String REAL = "1.5";
  static final List<String> CONSTANTS =
      List.of(HALF_F16, HALF_BF16, HALF_F32, HALF_F64, MINUS_ONE_16, HALF_TWICE, REAL);

  final Set<Choice> taken = new HashSet<>();

  /** What its field can name, and LLVM refuses. */
  final Set<Choice> refused = new HashSet<>();

  final Set<String> inlineConstants = new HashSet<>();
  final Set<String> literalConstants = new HashSet<>();
  int dwords = 1;
  String extent = "";
  boolean isHalf;

  /** Whether it is a whole register in a field that could name a half. */
  boolean isWhole;

  /** Whether LLVM refuses it without the name of a half, which it lets others leave out. */
  boolean needsHalf;

  boolean isUnaligned;
  boolean isAccumulator;
  boolean hasFloatModifiers;

  /** What holds in all of some encodings. */
  static OperandFacts union(List<OperandFacts> all) {
    OperandFacts union = new OperandFacts();
    for (OperandFacts facts : all) {
      union.taken.addAll(facts.taken);
      union.refused.addAll(facts.refused);
      union.inlineConstants.addAll(facts.inlineConstants);
      union.literalConstants.addAll(facts.literalConstants);
      union.dwords = Math.max(union.dwords, facts.dwords);
      union.extent = union.extent.isEmpty() ? facts.extent : union.extent;
      union.isHalf |= facts.isHalf;
      union.needsHalf |= facts.needsHalf;
      union.isUnaligned |= facts.isUnaligned;
      union.isWhole |= facts.isWhole;
      union.isAccumulator |= facts.isAccumulator;
      union.hasFloatModifiers |= facts.hasFloatModifiers;
    }
    return union;
  }

  /** The words of its type. */
  List<String> type() {
    List<String> words = new ArrayList<>();
    boolean isVectorOnly = refused.contains(Choice.SGPR) && !taken.contains(Choice.INLINE);
    if (isAccumulator || isVectorOnly) {
      words.add(isAccumulator ? "agpr" : "vgpr");
    } else {
      if (refused.contains(Choice.VGPR) || refused.contains(Choice.SGPR)) {
        words.add(refused.contains(Choice.VGPR) ? "sgpr" : "no_sgpr");
      }
      if (refused.contains(Choice.INLINE) || refused.contains(Choice.LITERAL)) {
        words.add(refused.contains(Choice.INLINE) ? "no_constant" : "no_literal");
      }
    }
    String sized = sized();
    if (inlineConstants.contains(HALF_TWICE)) {
      words.add("splat");
    }
    if (isHalf && needsHalf) {
      words.add("half");
    }
    if (isUnaligned) {
      words.add("unaligned");
    }
    if (isWhole && sized.endsWith("16")) {
      words.add("whole");
    }
    if (extent.isEmpty() || !sized.matches("b(32|64|96|\\d{3,})|b32x\\d+")) {
      words.add(
          extent.isEmpty()
              ? sized
              : sized.replaceFirst("x\\d+", sized.contains("16x") ? "x2" : ""));
    }
    if (!extent.isEmpty()) {
      words.add(extent);
    }
    return words;
  }

  String sized() {
    boolean takesConstants = taken.contains(Choice.INLINE);
    String narrow =
        inlineConstants.contains(HALF_F16) || inlineConstants.contains(HALF_TWICE)
            ? "f16"
            : inlineConstants.contains(HALF_BF16) ? "bf16" : "";
    if (!narrow.isEmpty()) {
      return isHalf || inlineConstants.contains(MINUS_ONE_16) ? narrow : narrow + "x" + 2 * dwords;
    } else if (isHalf || (takesConstants && dwords == 1 && !inlineConstants.contains(HALF_F32))) {
      return (takesConstants ? inlineConstants.contains(MINUS_ONE_16) : hasFloatModifiers)
          ? "f16"
          : "b16";
    }
    boolean is64 =
        dwords > 1 && (takesConstants ? inlineConstants.contains(HALF_F64) : dwords == 2);
    boolean isFloat = hasFloatModifiers || (is64 && literalConstants.contains(REAL));
    int count = is64 ? dwords / 2 : dwords;
    if (!isFloat && !is64 && dwords != 2) {
      return "b" + Integer.SIZE * dwords;
    }
    return (isFloat ? "f" : "b") + (is64 ? 64 : 32) + (count > 1 ? "x" + count : "");
  }
}
