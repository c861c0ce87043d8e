package dev.wavesmith.dsl.model;

import dev.wavesmith.dsl.diagnostic.Span;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An operation, function, instruction or role, with each of its generic widths chosen. */
public record Signature(
    Kind kind,
    String name,
    List<Integer> generics,
    List<Parameter> parameters,
    List<Parameter> results,
    Set<String> traits,
    String doc,
    Span span) {

  /** The keyword of the definition. */
  public enum Kind {
    OP,
    INTRINSIC,
    FUNCTION,
    PSEUDO,
    INSTR,
    ROLE,
    LLVM;

    public boolean isOpcode() {
      return this == OP || this == INTRINSIC;
    }
  }

  /** Where a value is, or what is known of it. */
  public enum Place {
    ANY,
    /** Known when the shader is compiled; for an instruction, an immediate. */
    CONST,
    UNIFORM,
    SGPR,
    VGPR,
    /** Vector registers for only its first dwords; how many depends on the use. */
    SOME,
    /** One bit for each lane, in scalar registers. */
    MASK,
    SCC,
    EXEC
  }

  /**
   * A parameter or result.
   *
   * @param members the values of its enumeration, if it is one
   * @param fallback its value where a call leaves it out
   */
  public record Parameter(
      String name,
      int width,
      boolean isFloat,
      Place place,
      List<String> members,
      @Nullable Long fallback) {
    public boolean isConstant() {
      return place == Place.CONST;
    }
  }

  /** The name with its widths, such as {@code u2u_32_8}. */
  public String id() {
    return name + generics.stream().map(width -> "_" + width).collect(Collectors.joining());
  }

  /** The first result's width; 0 if there is none. */
  public int width() {
    return results.isEmpty() ? 0 : results.get(0).width();
  }

  public boolean has(String trait) {
    return traits.contains(trait);
  }

  public boolean usesFloats() {
    return parameters.stream().anyMatch(Parameter::isFloat)
        || results.stream().anyMatch(Parameter::isFloat);
  }

  /** Within one target, a name and its widths tell an instance from all others. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Signature that
        && name.equals(that.name)
        && generics.equals(that.generics);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + generics.hashCode();
  }

  /** As a call would spell it, such as {@code u2u<32, 8>}. */
  @Override
  public String toString() {
    return generics.isEmpty()
        ? name
        : generics.stream().map(String::valueOf).collect(Collectors.joining(", ", name + "<", ">"));
  }
}
