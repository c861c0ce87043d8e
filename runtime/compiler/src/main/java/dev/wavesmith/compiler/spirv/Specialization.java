package dev.wavesmith.compiler.spirv;

import dev.wavesmith.CompileException;
import dev.wavesmith.generated.nir.NirBuilder;
import java.math.BigInteger;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The values that the caller gives to specialization constants. */
final class Specialization {
  private static final String HEX = "0[xX][0-9a-fA-F]{1,64}";
  private static final String DECIMAL = "[+-]?[0-9]{1,64}";
  private static final String FLOAT = "[+-]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][+-]?[0-9]++)?";

  private final NirBuilder b;
  private final ReaderOptions options;
  private final Set<Integer> unusedLiterals;

  Specialization(NirBuilder b, ReaderOptions options) {
    this.b = b;
    this.options = options;
    unusedLiterals = new TreeSet<>(options.specializationLiterals().keySet());
  }

  /** The bits of the scalar constant with a SpecId. */
  long bits(int specId, Type type, long otherwise) {
    String literal = options.specializationLiterals().get(specId);
    if (literal != null) {
      unusedLiterals.remove(specId);
      Long bits = parse(literal, type);
      if (bits == null) {
        throw new CompileException(
            "specialization constant %s is %s, and cannot be %s"
                .formatted(specId, describe(type), literal));
      }
      return bits;
    }
    Long bits = options.specializationBits().get(specId);
    if (bits == null) {
      return otherwise;
    }
    return type.letter == 'b' && bits != 0 ? 1 : bits;
  }

  void checkAllLiteralsUsed() {
    if (!unusedLiterals.isEmpty()) {
      throw new CompileException(
          "the module has no specialization constant " + unusedLiterals.iterator().next());
    }
  }

  private @Nullable Long parse(String literal, Type type) {
    if (type.letter == 'b' && (literal.equals("true") || literal.equals("false"))) {
      return literal.equals("true") ? 1L : 0L;
    }
    if (literal.matches(HEX)) {
      return fitted(new BigInteger(literal.substring(2), 16), type.width, false);
    }
    if (type.letter == 'f') {
      return literal.matches(FLOAT) ? floatBits(literal, type.width) : null;
    }
    return literal.matches(DECIMAL)
        ? fitted(new BigInteger(literal), type.width, type.signed)
        : null;
  }

  private static @Nullable Long fitted(BigInteger number, int width, boolean signed) {
    boolean fits =
        signed ? number.bitLength() < width : number.signum() >= 0 && number.bitLength() <= width;
    return fits ? number.longValue() : null;
  }

  private @Nullable Long floatBits(String literal, int width) {
    double number = width == 32 ? Float.parseFloat(literal) : Double.parseDouble(literal);
    int constant = b.floatResized(width, b.constant(64, Double.doubleToLongBits(number)));
    return b.nir().bits(b.floatIsInfinite(constant)) != 0 ? null : b.nir().bits(constant);
  }

  private static String describe(Type type) {
    return switch (type.letter) {
      case 'b' -> "a boolean";
      case 'f' -> "a float of " + type.width + " bits";
      default -> (type.signed ? "a signed" : "an unsigned") + " integer of " + type.width + " bits";
    };
  }
}
