package dev.wavesmith.dsl.model;

import java.util.List;
import java.util.Map;

/**
 * How a target's NIR becomes LLVM IR. What no rule matches is left to the target's lowerings.
 *
 * @param meanings of the LLVM instructions that have one
 * @param texts of all LLVM instructions, a line each. Numbers stand for the operands' names, the
 *     result's last, and {@code {2}} is only a value, without its type.
 */
public record Llvm(
    List<Rule> rules, Map<Signature, Meaning> meanings, Map<Signature, List<String>> texts) {
  public static final Llvm NONE = new Llvm(List.of(), Map.of(), Map.of());
}
