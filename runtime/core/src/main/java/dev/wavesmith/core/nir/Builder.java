package dev.wavesmith.core.nir;

import dev.wavesmith.core.LimitException;
import dev.wavesmith.core.meaning.Bits;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Appends instructions to a {@link Nir}, and folds, rewrites and value-numbers each on the way. In
 * unreachable code it appends nothing and gives undefined values.
 */
public abstract class Builder {
  /** A {@link Rewriter}'s answer when no rule fires. */
  public static final int NO_MATCH = -2;

  /** The most instructions that a shader may have at any stage. */
  public static final int MAX_INSTRUCTIONS = 2_000_000;

  /** Rewrites only improve code, so a long chain of them can stop anywhere. */
  private static final int MAX_REWRITE_DEPTH = 48;

  /** How much the builder does to an instruction. */
  public enum Mode {
    /** Appends exactly what it is given. */
    VERBATIM,
    /** Folds constants and constant branches. */
    FOLD,
    /** Also rewrites, value-numbers and flattens small branches. */
    OPTIMIZE
  }

  protected final OpTable table;
  protected Nir nir;
  final ValueNumbers numbers = new ValueNumbers();
  final RewriteChain chain = new RewriteChain();
  Mode mode = Mode.FOLD;
  boolean reachable = true;

  /** The variation of what is read anew each time that the code here runs. */
  int variationHere;

  private final ValueNumbers leaves = new ValueNumbers();
  private @Nullable Rewriter lowering;
  private @Nullable Set<String> firedRules;
  private int rewriteDepth = MAX_REWRITE_DEPTH;
  private int forbidden;
  private int depth;
  private boolean allLanesActive;

  protected Builder(OpTable table) {
    this.table = table;
    nir = new Nir(table);
  }

  /** The bits of an instruction whose operands are all constants. */
  protected abstract long fold(int value);

  /** Applies the algebraic rewrites, as {@link Rewriter#rewrite} does. */
  protected abstract int simplify(int value);

  /** An upper bound of the instruction's result, from the facts about its operands. */
  protected abstract long atMost(int value);

  /** The bits that the instruction's result may have, from the facts about its operands. */
  protected abstract long maySet(int value);

  /** Empties {@code target} and builds into it from now on. */
  public void start(Nir target, Mode newMode) {
    nir = target;
    nir.size = 0;
    nir.lines().truncate(0);
    mode = newMode;
    numbers.clear();
    leaves.clear();
    lowering = null;
    reachable = true;
    variationHere = Nir.IS_COMPUTED;
    forbidden = 0;
    depth = 0;
    allLanesActive = false;
  }

  /** Also applies these rules, until the next {@link #start}. */
  public final void lowerWith(Rewriter rules) {
    lowering = rules;
  }

  /** Without the rewrites, lowering and selection meet what the rewrites would have removed. */
  public final void setRewrites(boolean enabled) {
    rewriteDepth = enabled ? MAX_REWRITE_DEPTH : 0;
  }

  /** Adds the name of each rule that fires from now on to a set, or to none. */
  public final void recordRulesIn(@Nullable Set<String> names) {
    firedRules = names;
  }

  /** Called by a rule whose pattern and condition hold. */
  public final void fired(String rule) {
    if (firedRules != null) {
      firedRules.add(rule);
    }
  }

  public final Nir nir() {
    return nir;
  }

  public final boolean isReachable() {
    return reachable;
  }

  /** Sets the assumptions, a bit each, that rules must not make about the next float operations. */
  public final void forbid(int assumptions) {
    forbidden = assumptions;
  }

  public final int forbidden() {
    return forbidden;
  }

  /** Says whether every lane of the wave runs the next instructions; lowering rules may ask. */
  public final void setAllLanesActive(boolean known) {
    allLanesActive = known;
  }

  public final boolean allLanesActive() {
    return allLanesActive;
  }

  /** A constant of at most 64 bits; higher bits of {@code bits} are dropped. */
  public final int constant(int width, long bits) {
    return finish(Nir.CONST, 0, width, (int) bits, (int) (bits >> Integer.SIZE));
  }

  public final int int32(int bits) {
    return constant(32, bits);
  }

  public final int bool(boolean truth) {
    return constant(1, truth ? 1 : 0);
  }

  public final int undefined(int width) {
    return finish(Nir.UNDEF, 0, width, -1, -1);
  }

  private int leaf(int op, int width, long bits) {
    int hash = ValueNumbers.hash(op, width, bits);
    int value = leaves.findLeaf(nir, op, width, bits, hash);
    if (value == Nir.NONE) {
      value = append(op, width, 0);
      nir.bounds[value] = bits;
      nir.possibleBits[value] = bits;
      leaves.add(value, hash);
    }
    return value;
  }

  public final int build(int op) {
    return finish(op, 0, 0, 0, 0);
  }

  public final int build(int op, int a) {
    return finish(op, 1, a, 0, 0);
  }

  public final int build(int op, int a, int b) {
    return finish(op, 2, a, b, 0);
  }

  public final int build(int op, int a, int b, int c) {
    return finish(op, 3, a, b, c);
  }

  /** Builds an instruction from the first {@code count} operands; NONE if it has no result. */
  public final int build(int op, int[] operands, int count) {
    if (count <= 2) {
      return finish(op, count, count > 0 ? operands[0] : 0, count > 1 ? operands[1] : 0, 0);
    } else if (count > 3) {
      int at = nir.reserveOperands(count);
      System.arraycopy(operands, 0, nir.operands, at, count);
    }
    return finish(op, count, operands[0], operands[1], operands[2]);
  }

  /** Takes back the instruction that a rule has matched. */
  public final void retract() {
    nir.size--;
  }

  /**
   * Everything is built through this one method, which is too large for the JIT to copy into each
   * of hundreds of rules. A leaf gives its width and the halves of its bits for the operands.
   */
  private int finish(int op, int count, int a, int b, int c) {
    if (op <= Nir.UNDEF) {
      return leaf(op, a, ((long) c << Integer.SIZE | Integer.toUnsignedLong(b)) & Bits.ones(a));
    }
    int at = nir.reserveOperands(3);
    nir.operands[at] = a;
    nir.operands[at + 1] = b;
    nir.operands[at + 2] = c;
    int width = table.width(op);
    if (!reachable) {
      return width == 0 ? Nir.NONE : undefined(width);
    }
    int value = append(op, width, count);
    if (table.has(op, OpTable.FLOAT)) {
      nir.flags[value] = (byte) forbidden;
    }
    if (mode != Mode.VERBATIM && table.has(op, OpTable.FOLDABLE) && hasOnlyConstants(value)) {
      long bits = fold(value);
      retract();
      return constant(width, bits);
    }
    if (mode == Mode.OPTIMIZE) {
      return optimize(value, op, width);
    }
    knowNothing(value);
    return width == 0 ? Nir.NONE : value;
  }

  private int optimize(int value, int op, int width) {
    if (table.has(op, OpTable.COMMUTATIVE)) {
      orderOperands(value);
    }
    boolean numbered = !table.has(op, OpTable.PINNED);
    int hash = 0;
    if (numbered) {
      hash = ValueNumbers.hash(nir, value);
      int earlier = numbers.find(nir, value, hash);
      if (earlier != Nir.NONE) {
        retract();
        return earlier;
      }
    }
    int replacement = rewrite(value);
    if (replacement == NO_MATCH && lowering != null) {
      replacement = lowering.rewrite(value);
    }
    if (replacement != NO_MATCH) {
      return replacement;
    }
    if (width == 0) {
      return Nir.NONE;
    }
    know(value, atMost(value), maySet(value));
    guessVariation(value, op);
    if (numbered) {
      if (nir.bounds[value] == 0) {
        retract();
        return constant(width, 0);
      }
      numbers.add(value, hash);
    }
    return value;
  }

  private void guessVariation(int value, int op) {
    int variation = table.has(op, OpTable.PINNED) ? variationHere : Nir.IS_COMPUTED;
    for (int at = nir.firstOperand[value]; at < nir.firstOperand[value + 1]; at++) {
      variation |= nir.variations[nir.operands[at]];
    }
    if (table.has(op, OpTable.DIVERGENT | OpTable.UNIFORM)) {
      variation &= ~Nir.VARIES_BY_LANE;
      variation |= table.has(op, OpTable.DIVERGENT) ? Nir.VARIES_BY_LANE : 0;
    }
    nir.variations[value] = (byte) variation;
  }

  /** Announces uses of a value, for the rules that ask whether it has only one. */
  public final void expectUses(int value, int count) {
    nir.uses[value] = (byte) Math.min(2, nir.uses[value] + count);
  }

  private int rewrite(int value) {
    if (depth == 0) {
      chain.clear();
    } else if (depth < rewriteDepth && !chain.isFull()) {
      return rewriteInChain(value);
    }
    return depth > 0 || rewriteDepth == 0 ? NO_MATCH : simplifyDeeper(value);
  }

  /** A rule that builds its own pattern twice would take exponential time without the record. */
  private int rewriteInChain(int value) {
    int known = chain.replacementOf(nir, value);
    if (known != NO_MATCH) {
      retract();
      return known;
    }
    int entry = chain.add(nir, value);
    int replacement = simplifyDeeper(value);
    chain.setReplacement(entry, replacement);
    return replacement;
  }

  private int simplifyDeeper(int value) {
    depth++;
    int replacement = simplify(value);
    depth--;
    return replacement;
  }

  private boolean hasOnlyConstants(int value) {
    for (int at = nir.firstOperand[value]; at < nir.firstOperand[value + 1]; at++) {
      if (nir.ops[nir.operands[at]] != Nir.CONST) {
        return false;
      }
    }
    return true;
  }

  /** A constant goes second, which matchers count on; otherwise the older value goes first. */
  private void orderOperands(int value) {
    int at = nir.firstOperand[value];
    int a = nir.operands[at];
    int b = nir.operands[at + 1];
    if (nir.isConstant(a) != nir.isConstant(b) ? nir.isConstant(a) : a > b) {
      nir.operands[at] = b;
      nir.operands[at + 1] = a;
    }
  }

  final void knowNothing(int value) {
    nir.bounds[value] = Bits.ones(nir.widths[value]);
    nir.possibleBits[value] = nir.bounds[value];
  }

  /** Records both facts, each sharpened by the other. */
  final void know(int value, long atMost, long maySet) {
    long bits =
        maySet & Bits.ones(Math.min(nir.widths[value], 64 - Long.numberOfLeadingZeros(atMost)));
    nir.possibleBits[value] = bits;
    nir.bounds[value] = Long.compareUnsigned(atMost, bits) < 0 ? atMost : bits;
  }

  final int append(int op, int width, int operandCount) {
    if (nir.size >= MAX_INSTRUCTIONS) {
      throw new LimitException("the shader grows past " + MAX_INSTRUCTIONS + " operations");
    }
    return nir.append(op, width, operandCount);
  }
}
