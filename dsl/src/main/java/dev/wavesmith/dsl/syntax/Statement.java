package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.List;

/** A statement as written. */
public sealed interface Statement {
  /** Names a value, or several results of an instruction. */
  record Let(List<Name> names, Expr value) implements Statement {}

  /** Sets a local or a result. */
  record Assign(Name name, Expr value) implements Statement {}

  /** A choice between two blocks. */
  record If(Expr condition, List<Statement> then, List<Statement> otherwise) implements Statement {}

  /** A loop, which only NIR code may have. */
  record While(Expr condition, List<Statement> body) implements Statement {}

  /** Gives the result. A body that is one expression is one of these. */
  record Return(Expr value) implements Statement {}

  /** A call made for its effect. */
  record Perform(Expr.Call call) implements Statement {}
}
