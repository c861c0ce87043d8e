package dev.wavesmith.dsl.model;

import dev.wavesmith.dsl.model.Signature.Place;
import java.util.List;
import java.util.function.Consumer;

/** What a rule matches, with all widths fixed. */
public sealed interface Pattern {
  /** The name that matches anything and binds nothing. */
  String IGNORED = "_";

  /** An operation; {@code name} stands for its result. */
  record Node(Signature op, List<Pattern> operands, String name) implements Pattern {}

  /** Any value that is in {@code place}. A name that stands twice is one value. */
  record Leaf(String name, int width, Place place) implements Pattern {}

  /** One constant. */
  record Literal(int width, long bits) implements Pattern {}

  /** Visits the pattern and all below it, outer ones first. */
  default void forEachPart(Consumer<Pattern> visitor) {
    visitor.accept(this);
    if (this instanceof Node node) {
      node.operands().forEach(operand -> operand.forEachPart(visitor));
    }
  }

  default boolean isConstant() {
    return this instanceof Literal || (this instanceof Leaf leaf && leaf.place() == Place.CONST);
  }
}
