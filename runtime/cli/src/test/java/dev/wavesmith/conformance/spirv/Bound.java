package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Floats;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * The exact value of a formula, and the range that Vulkan's precision rules permit for it. Doubles
 * are held to the rules of single precision, as in the specification. A NaN among the numbers means
 * that any result is permitted.
 */
record Bound(int width, double exact, double low, double high) implements Expected {
  /** An operand, which may be flushed, and cut from a double to a single. */
  static Bound of(int width, double x) {
    return new Bound(Math.min(width, 32), x, x, x).rounded();
  }

  /** A constant, as either float next to it. */
  Bound constant(double x) {
    return of(width, x);
  }

  Expected expected() {
    return Double.isNaN(exact + low + high) ? ANYTHING : this;
  }

  @Override
  public boolean admits(Shape type, long found) {
    return Math.abs(Floats.value(type.width(), found) - exact)
        <= Math.max(exact - low, high - exact);
  }

  Bound negated() {
    return new Bound(width, -exact, -high, -low);
  }

  Bound plus(Bound other) {
    double least = low + other.low;
    double most = high + other.high;
    return new Bound(
            width,
            exact + other.exact,
            isExactSum(low, other.low) ? least : Math.nextDown(least),
            isExactSum(high, other.high) ? most : Math.nextUp(most))
        .rounded();
  }

  /** Even a double can lose a term that would have moved a directed rounding. */
  private static boolean isExactSum(double a, double b) {
    return (a + b) - a == b && (a + b) - b == a;
  }

  Bound minus(Bound other) {
    return plus(other.negated());
  }

  Bound times(Bound other) {
    return corners(other, (a, b) -> a * b).rounded();
  }

  Bound over(Bound other) {
    double least = ExactFloats.nearest(width).leastNormal();
    Bound size = other.exact < 0 ? other.negated() : other;
    return corners(other, (a, b) -> a / b).units(2.5).where(size.isWithin(least, 1 / least));
  }

  /** A function that only rises or only falls, with no error of its own. */
  Bound through(DoubleUnaryOperator function) {
    return corners(this, (a, b) -> function.applyAsDouble(a));
  }

  Bound inverseRoot() {
    return through(x -> 1 / Math.sqrt(x)).units(2);
  }

  Bound root() {
    return low == 0 && high == 0 ? this : constant(1).over(inverseRoot());
  }

  Bound exponential(double base) {
    return through(x -> Math.pow(base, x)).units((width == 16 ? 1 : 3) + 2 * Math.max(-low, high));
  }

  Bound logarithm(double base) {
    Bound logarithm = through(x -> Math.log(x) / Math.log(base));
    Bound relative = logarithm.units(3);
    Bound absolute = logarithm.offBy(width == 16 ? 0x1p-7 : 0x1p-21);
    return isWithin(0.5, 2) ? absolute : high < 0.5 || low > 2 ? relative : relative.or(absolute);
  }

  /** The sine or cosine of an operand. */
  Bound wave(DoubleUnaryOperator function) {
    return through(function)
        .offBy(width == 16 ? 0x1p-7 : 0x1p-11)
        .where(isWithin(-Math.PI, Math.PI));
  }

  /** The angle of the point that has this as y. */
  Bound angle(Bound x) {
    return corners(x, Math::atan2)
        .units(width == 16 ? 5 : 4096)
        .where(!mayBeZero() || !x.mayBeZero());
  }

  boolean mayBeZero() {
    return low <= 0 && high >= 0;
  }

  Bound where(boolean isDefined) {
    return isDefined ? this : new Bound(width, Double.NaN, Double.NaN, Double.NaN);
  }

  private boolean isWithin(double from, double to) {
    return low >= from && high <= to;
  }

  private Bound or(Bound other) {
    return new Bound(width, exact, Math.min(low, other.low), Math.max(high, other.high));
  }

  private Bound corners(Bound other, DoubleBinaryOperator function) {
    double a = function.applyAsDouble(low, other.low);
    double b = function.applyAsDouble(low, other.high);
    double c = function.applyAsDouble(high, other.low);
    double d = function.applyAsDouble(high, other.high);
    return new Bound(
        width,
        function.applyAsDouble(exact, other.exact),
        Math.min(Math.min(a, b), Math.min(c, d)),
        Math.max(Math.max(a, b), Math.max(c, d)));
  }

  private Bound rounded() {
    return new Bound(
            width,
            exact,
            Math.floor(low / unit(low)) * unit(low),
            Math.ceil(high / unit(high)) * unit(high))
        .flushable();
  }

  private Bound units(double count) {
    return new Bound(width, exact, low - count * unit(low), high + count * unit(high)).flushable();
  }

  private Bound offBy(double error) {
    return new Bound(width, exact, low - error, high + error).flushable();
  }

  /** At a power of two, the smaller distance to a neighbour counts. */
  private double unit(double x) {
    double size = Math.max(Math.nextDown(Math.abs(x)), ExactFloats.nearest(width).leastNormal());
    return Math.scalb(1.0, Math.getExponent(size) - (width == 16 ? 10 : 23));
  }

  /** Also gives up where an infinity is permitted. */
  private Bound flushable() {
    ExactFloats floats = ExactFloats.nearest(width);
    double least = floats.leastNormal();
    return new Bound(
            width, exact, low > 0 && low < least ? 0 : low, high < 0 && high > -least ? -0.0 : high)
        .where(isWithin(-floats.largest(), floats.largest()));
  }
}
