package dev.wavesmith.dsl.model;

import dev.wavesmith.core.meaning.Bits;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A node of a bit-vector formula. Formulas share nodes, so terms compare by identity. */
public final class Term {
  private final Primitive primitive;
  private final int width;
  private final List<Term> arguments;
  private final long value;
  private final String name;
  private final int depth;

  public Term(Primitive primitive, int width, List<Term> arguments, long value, String name) {
    this.primitive = primitive;
    this.width = width;
    this.arguments = List.copyOf(arguments);
    this.value = value;
    this.name = name;
    int deepest = 0;
    for (Term argument : arguments) {
      deepest = Math.max(deepest, argument.depth);
    }
    depth = deepest + 1;
  }

  public static Term constant(int width, long bits) {
    return new Term(Primitive.CONSTANT, width, List.of(), bits & Bits.ones(width), "");
  }

  public Primitive primitive() {
    return primitive;
  }

  public int width() {
    return width;
  }

  public List<Term> arguments() {
    return arguments;
  }

  public Term argument(int index) {
    return arguments.get(index);
  }

  public long value() {
    return value;
  }

  public String name() {
    return name;
  }

  /** The nodes on the longest way down from this one. */
  public int depth() {
    return depth;
  }

  public boolean isConstant() {
    return primitive == Primitive.CONSTANT;
  }

  public boolean is(long bits) {
    return isConstant() && value == bits;
  }

  /** Visits each node of the formula once. */
  public void forEachNode(Consumer<Term> visitor) {
    visit(visitor, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private void visit(Consumer<Term> visitor, Set<Term> seen) {
    if (seen.add(this)) {
      arguments.forEach(argument -> argument.visit(visitor, seen));
      visitor.accept(this);
    }
  }
}
