package dev.wavesmith.generator.java;

import com.palantir.javapoet.CodeBlock;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes formulas as Java expressions on longs whose unused high bits are zero. A node that is used
 * twice becomes a local, which is declared before the statement that the caller adds next.
 */
public final class TermWriter {
  /** Spells the primitives that depend on where a formula runs. */
  public interface Context {
    /** A long for an INPUT, QUERY, LANE_ID, EXEC, NEXT_PC, LANE, LOAD or TEXELS. */
    CodeBlock leaf(Term term, TermWriter writer);

    /** The bits of an UNDEFINED. */
    default long undefined() {
      return 0;
    }

    /** The wave size, for a FOLD. */
    default int lanes() {
      throw new IllegalStateException("there is no wave here");
    }
  }

  private final CodeBlock.Builder out;
  private final Context context;
  private final Map<Term, Integer> uses;
  private final Map<Term, String> locals;
  private final int[] nextLocal;

  /** Makes a writer for one method. Give it all its formulas through {@link #announce} first. */
  public TermWriter(CodeBlock.Builder out, Context context) {
    this(out, context, new HashMap<>(), new HashMap<>(), new int[1]);
  }

  private TermWriter(
      CodeBlock.Builder out,
      Context context,
      Map<Term, Integer> uses,
      Map<Term, String> locals,
      int[] nextLocal) {
    this.out = out;
    this.context = context;
    this.uses = uses;
    this.locals = locals;
    this.nextLocal = nextLocal;
  }

  /** A writer for a nested Java block, whose locals end with it. */
  public TermWriter nested() {
    return new TermWriter(out, context, uses, new HashMap<>(locals), nextLocal);
  }

  /** Counts a use of a formula that will be written. */
  public Term announce(Term term) {
    if (uses.merge(term, 1, Integer::sum) == 1) {
      term.arguments().forEach(this::announce);
    }
    return term;
  }

  /** The formula as a long. */
  public CodeBlock value(Term term) {
    String local = locals.get(term);
    if (local == null && !isShared(term) && term.primitive() != Primitive.FOLD) {
      return expression(term);
    }
    if (local == null) {
      local = "t" + nextLocal[0]++;
      if (term.primitive() == Primitive.FOLD) {
        fold(term, local);
      } else {
        out.addStatement("long $L = $L", local, expression(term));
      }
      locals.put(term, local);
    }
    return CodeBlock.of("$L", local);
  }

  private boolean isShared(Term term) {
    return uses.getOrDefault(term, 0) > 1 && !term.arguments().isEmpty();
  }

  /** A formula of one bit as a boolean. */
  public CodeBlock truth(Term term) {
    return isTest(term) && !isShared(term) ? test(term) : CodeBlock.of("$L != 0", value(term));
  }

  private static boolean isTest(Term term) {
    return switch (term.primitive()) {
      case EQUAL, LESS, SIGNED_LESS, IEEE_LESS, IEEE_EQUAL -> true;
      case AND, OR -> term.width() == 1;
      case XOR -> term.width() == 1 && term.argument(1).is(1);
      default -> false;
    };
  }

  private CodeBlock test(Term term) {
    Term left = term.argument(0);
    Term right = term.argument(1);
    return switch (term.primitive()) {
      case AND -> CodeBlock.of("($L$W&& $L)", truth(left), truth(right));
      case OR -> CodeBlock.of("($L$W|| $L)", truth(left), truth(right));
      case XOR -> CodeBlock.of("!($L)", truth(left));
      case EQUAL -> CodeBlock.of("$L == $L", value(left), value(right));
      case LESS ->
          left.width() < 64
              ? CodeBlock.of("$L < $L", value(left), value(right))
              : CodeBlock.of("Long.compareUnsigned($L, $L) < 0", value(left), value(right));
      case SIGNED_LESS -> CodeBlock.of("$L < $L", signed(left), signed(right));
      default -> floatCall(term);
    };
  }

  private CodeBlock expression(Term term) {
    if (isTest(term)) {
      return CodeBlock.of("($L ? 1L : 0L)", test(term));
    }
    int width = term.width();
    return switch (term.primitive()) {
      case CONSTANT -> literal(term.value());
      case UNDEFINED -> literal(context.undefined() & Bits.ones(width));
      case ADD -> masked(infix(term, "+"), width);
      case SUBTRACT -> masked(infix(term, "-"), width);
      case MULTIPLY -> masked(infix(term, "*"), width);
      case DIVIDE -> masked(bitsCall("divide", value(term.argument(0)), term), width);
      case REMAINDER -> bitsCall("remainder", value(term.argument(0)), term);
      case AND -> infix(term, "&");
      case OR -> infix(term, "|");
      case XOR -> infix(term, "^");
      case SHIFT_LEFT -> masked(shift(term, "<<", "shiftLeft"), width);
      case SHIFT_RIGHT -> shift(term, ">>>", "shiftRight");
      case SIGNED_SHIFT ->
          masked(bitsCall("shiftRightSigned", signed(term.argument(0)), term), width);
      case SELECT ->
          CodeBlock.of(
              "($L$W? $L$W: $L)",
              truth(term.argument(0)),
              value(term.argument(1)),
              value(term.argument(2)));
      case RESIZE -> masked(value(term.argument(0)), width < term.argument(0).width() ? width : 64);
      case SIGN_EXTEND -> masked(signed(term.argument(0)), width);
      case COUNT_ONES -> CodeBlock.of("(long) Long.bitCount($L)", value(term.argument(0)));
      case LEADING_ZEROS ->
          CodeBlock.of(
              "(Long.numberOfLeadingZeros($L) - $LL)",
              value(term.argument(0)),
              64 - term.argument(0).width());
      case REVERSE_BITS ->
          CodeBlock.of("(Long.reverse($L) >>> $L)", value(term.argument(0)), 64 - width);
      case INPUT, QUERY, LANE_ID, EXEC, NEXT_PC, LANE, LOAD, TEXELS -> context.leaf(term, this);
      case DWORDS, VARIABLE, FOLD ->
          throw new IllegalArgumentException(term.primitive() + " is no expression");
      default -> floatCall(term);
    };
  }

  public static CodeBlock literal(long bits) {
    return CodeBlock.of(
        "$LL", bits >= 0 && bits < 100 ? Long.toString(bits) : "0x" + Long.toHexString(bits));
  }

  private static CodeBlock masked(CodeBlock value, int width) {
    return width == 64 ? value : CodeBlock.of("($L & $L)", value, literal(Bits.ones(width)));
  }

  private CodeBlock infix(Term term, String operator) {
    return CodeBlock.of("($L$W$L $L)", value(term.argument(0)), operator, value(term.argument(1)));
  }

  private CodeBlock shift(Term term, String operator, String checked) {
    Term count = term.argument(1);
    return count.isConstant() && count.value() >>> 6 == 0
        ? infix(term, operator)
        : bitsCall(checked, value(term.argument(0)), term);
  }

  private CodeBlock bitsCall(String method, CodeBlock first, Term term) {
    return CodeBlock.of("$T.$L($L,$W$L)", Names.BITS, method, first, value(term.argument(1)));
  }

  private CodeBlock signed(Term term) {
    return CodeBlock.of("$T.signExtend($L, $L)", Names.BITS, value(term), term.width());
  }

  private CodeBlock floatCall(Term term) {
    List<CodeBlock> arguments = new ArrayList<>();
    if (term.primitive().shape().endsWith("W")) {
      arguments.add(CodeBlock.of("$L", term.width()));
    }
    arguments.add(CodeBlock.of("$L", term.argument(0).width()));
    term.arguments().forEach(argument -> arguments.add(value(argument)));
    return CodeBlock.of(
        "$T.$L($L)",
        Names.FLOATS,
        Names.member(term.primitive().spelling()),
        CodeBlock.join(arguments, ",$W"));
  }

  private void fold(Term term, String total) {
    String lane = total + "Lane";
    out.addStatement("long $L = $L", total, value(term.argument(2)));
    out.beginControlFlow("for (long $1L = 0; $1L < $2L; $1L++)", lane, context.lanes());
    TermWriter step = nested();
    step.locals.put(term.argument(0), lane);
    step.locals.put(term.argument(1), total);
    out.addStatement("$L = $L", total, step.value(term.argument(3)));
    out.endControlFlow();
  }
}
