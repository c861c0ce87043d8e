package dev.wavesmith.dsl.model;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A machine instruction of one target.
 *
 * @param classes its own and those of its formats
 * @param encodings shortest first; the last one takes any operands that another takes, literals
 *     aside
 * @param meaning null if the definitions give none
 */
public record Instruction(
    Signature signature, Set<String> classes, List<Encoding> encodings, @Nullable Meaning meaning) {

  public String name() {
    return signature.name();
  }

  /** Results, then parameters. Operand indexes count in this list. */
  public List<Signature.Parameter> operands() {
    List<Signature.Parameter> operands = new ArrayList<>(signature.results());
    operands.addAll(signature.parameters());
    return operands;
  }

  public Encoding general() {
    return encodings.get(encodings.size() - 1);
  }

  /** Whether an operand, by its index, can be a vector register. */
  public boolean takesVgpr(int operand) {
    OperandKind kind = general().kind(operand);
    Signature.Place place = operands().get(operand).place();
    return kind != null
        && kind.vgpr() >= 0
        && (place == Signature.Place.ANY
            || place == Signature.Place.VGPR
            || place == Signature.Place.SOME);
  }

  /** Whether an operand, by its index, can be a scalar register. */
  public boolean takesSgpr(int operand) {
    OperandKind kind = general().kind(operand);
    return kind != null
        && kind.sgpr() >= 0
        && operands().get(operand).place() != Signature.Place.VGPR;
  }

  /** Whether an encoding that fixes and ties no register takes a literal for an operand. */
  public boolean hasFreeLiteralForm(int operand) {
    return encodings.stream()
        .filter(encoding -> encoding.fixedRegisters().isEmpty() && encoding.ties().isEmpty())
        .map(encoding -> encoding.kind(operand))
        .anyMatch(kind -> kind != null && kind.literal());
  }

  /** Whether an operand, by its index, can have a modifier. */
  public boolean takes(int operand, Aspect modifier) {
    return general().takes(operand, modifier, operands().get(operand).width());
  }

  /**
   * One way to write an instruction as bits.
   *
   * @param spelling the mnemonic, without the format's suffix
   * @param fixedMask for each dword, the bits that no operand sets
   * @param fixedRegisters by operand index: the entry of the table "registers" that it must be
   * @param ties by operand index: the result that must be the same register
   */
  public record Encoding(
      String format,
      String spelling,
      String suffix,
      List<Integer> fixedMask,
      List<Integer> fixedBits,
      List<Slot> slots,
      Map<Integer, String> fixedRegisters,
      Map<Integer, Integer> ties,
      Span span) {

    /** The field that holds a part of an operand. */
    public @Nullable Slot slot(int operand, Aspect aspect) {
      for (Slot slot : slots) {
        if (slot.operand() == operand && slot.aspect() == aspect) {
          return slot;
        }
      }
      return null;
    }

    /** Whether the operand can have the modifier, in a field of its own or in its register's. */
    public boolean takes(int operand, Aspect modifier, int width) {
      Slot value = slot(operand, Aspect.VALUE);
      return slot(operand, modifier) != null
          || (modifier == Aspect.HIGH
              && width == 16
              && value != null
              && value.kind() != null
              && value.kind().half() != 0);
    }

    /** How the operand's register is coded, following a tie; null for any other operand. */
    public @Nullable OperandKind kind(int operand) {
      Slot value = slot(ties.getOrDefault(operand, operand), Aspect.VALUE);
      return value == null ? null : value.kind();
    }
  }

  /**
   * A field that an operand fills. It lies within one dword.
   *
   * @param kind for the VALUE of an operand that is no immediate
   */
  public record Slot(int operand, Aspect aspect, int low, int width, @Nullable OperandKind kind) {}
}
