package dev.wavesmith.dsl.model;

import dev.wavesmith.dsl.model.Signature.Place;
import java.util.List;

/** An expression in a rule, function or role: it gives a NIR value or a machine operand. */
public sealed interface Code {
  int width();

  /** A value that is known when the shader is compiled. */
  record Static(Term term) implements Code {
    @Override
    public int width() {
      return term.width();
    }
  }

  /** A pattern variable, parameter or local. */
  record Variable(String name, int width, Place place) implements Code {}

  /** Builds an operation or emits an instruction, and gives its first result. */
  record Call(Signature callee, List<Code> arguments, Place place) implements Code {
    @Override
    public int width() {
      return callee.width();
    }
  }

  /** Some dwords of a machine operand. */
  record Part(Code whole, Term firstDword, int width) implements Code {}

  /** A choice made while the shader is compiled. */
  record Choice(Term condition, Code ifTrue, Code ifFalse) implements Code {
    @Override
    public int width() {
      return ifTrue.width();
    }
  }

  /** Dwords in consecutive registers. */
  record Tuple(List<Code> parts, int width) implements Code {}

  /** The exec mask as an operand. */
  record Exec(int width) implements Code {}

  /** An operand that is left out; it reads as zero. */
  record Off(int width) implements Code {}

  /** Where the value is, as far as the definitions tell. */
  default Place place() {
    if (this instanceof Part part) {
      return part.whole().place();
    } else if (this instanceof Choice choice) {
      return choice.ifTrue().place();
    } else if (this instanceof Tuple tuple) {
      List<Place> places = tuple.parts().stream().map(Code::place).toList();
      return places.contains(Place.VGPR)
          ? Place.VGPR
          : places.contains(Place.SGPR) ? Place.SGPR : Place.ANY;
    }
    return this instanceof Exec ? Place.SGPR : Place.ANY;
  }
}
