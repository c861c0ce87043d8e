package dev.wavesmith.emulator.assembler;

import static java.util.stream.Collectors.joining;

import dev.wavesmith.CompileException;
import java.util.List;

/** A text does not assemble. */
public final class AssemblyException extends CompileException {
  private static final long serialVersionUID = 1L;

  /** An error at a place, whose line and column count from 1; {@code source} is that line. */
  public record Located(int line, int column, String message, String source) {
    @Override
    public String toString() {
      return line + ":" + column + ": " + message;
    }
  }

  private final transient List<Located> errors;

  AssemblyException(List<Located> errors) {
    super(errors.stream().map(Located::toString).collect(joining("\n")));
    this.errors = List.copyOf(errors);
  }

  /** In the order of their lines. */
  public List<Located> errors() {
    return errors;
  }
}
