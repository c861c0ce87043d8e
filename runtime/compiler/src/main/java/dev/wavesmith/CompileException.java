package dev.wavesmith;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The input cannot be compiled. The message names the cause, and the place if there is one. */
public class CompileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * An instruction of a SPIR-V module.
   *
   * @param word where it starts, in words of 4 bytes from the start of the module
   * @param instruction its name, such as {@code OpStore}
   * @param source present if the module's debug information gives the instruction a line
   */
  public record Place(int word, String instruction, Optional<SourceLine> source) {}

  private final transient @Nullable Place place;

  /** For a fault that is in no one instruction. */
  public CompileException(String message) {
    super(message);
    place = null;
  }

  /** For a fault that another exception reported. */
  public CompileException(String message, Throwable cause) {
    super(message, cause);
    place = null;
  }

  /** For a fault of one instruction. Its source line, if known, comes before the message. */
  public CompileException(Place place, String message) {
    super(place.source().map(line -> line + ": ").orElse("") + message);
    this.place = place;
  }

  /** The instruction at fault. It is empty where that is the whole shader, or an option. */
  public Optional<Place> place() {
    return Optional.ofNullable(place);
  }
}
