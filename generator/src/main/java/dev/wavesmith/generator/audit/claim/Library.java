package dev.wavesmith.generator.audit.claim;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that claims know about a target. */
public final class Library {
  /** How the hardware treats an instruction's operands, results first. */
  public record Registers(List<Boolean> takesVgpr, boolean ignoresExec) {}

  final int waveSize;
  final Map<String, List<String>> enumerations;

  /** By space, the most that an instruction's access must be aligned to. */
  final Map<String, Long> alignments = new TreeMap<>();

  private final Map<Signature, Meaning> meanings = new HashMap<>();
  private final Map<Signature, Contract> contracts;
  private final Map<Signature, List<Step>> functions = new HashMap<>();
  private final Map<Signature, Registers> instructions = new HashMap<>();
  private final Fingerprints fingerprints;

  public Library(Model model, Target target) {
    waveSize = target.waveSize();
    enumerations = model.enumerations();
    target
        .tables()
        .getOrDefault("access_alignment", Map.of())
        .forEach((space, bytes) -> alignments.put(space + "_space", bytes));
    contracts = target.contracts();
    model.operations().forEach(op -> add(op.signature(), op.meaning()));
    meanings.putAll(target.intrinsics());
    meanings.putAll(target.pseudos());
    meanings.putAll(target.llvm().meanings());
    for (Instruction instruction : target.instructions()) {
      List<Boolean> takesVgpr =
          IntStream.range(0, instruction.operands().size())
              .mapToObj(instruction::takesVgpr)
              .toList();
      instructions.put(
          instruction.signature(),
          new Registers(takesVgpr, instruction.classes().contains("ignores_exec")));
      add(instruction.signature(), instruction.meaning());
    }
    Stream.concat(model.functions().stream(), target.functions().stream())
        .forEach(function -> functions.put(function.signature(), function.body()));
    fingerprints = new Fingerprints(this);
  }

  private void add(Signature signature, @Nullable Meaning meaning) {
    if (meaning != null) {
      meanings.put(signature, meaning);
    }
  }

  /** A text that is the same for two records of the model only if they make the same claim. */
  public String fingerprint(Object definition) {
    return fingerprints.of(definition);
  }

  /** The answers of all the methods below. */
  List<@Nullable Object> allAbout(Signature signature) {
    return Arrays.asList(
        contracts.get(signature),
        meanings.get(signature),
        functions.get(signature),
        instructions.get(signature));
  }

  public Contract contract(Signature signature) {
    return contracts.getOrDefault(signature, Contract.NONE);
  }

  Meaning meaning(Signature signature) {
    Meaning meaning = meanings.get(signature);
    if (meaning != null) {
      return meaning;
    } else if (signature.width() == 0 && contract(signature).activates() != null) {
      return new Meaning(List.of(), List.of());
    }
    throw new NoFormula(signature.name() + " has no formula");
  }

  List<Step> function(Signature signature) {
    return requireNonNull(functions.get(signature));
  }

  Registers instruction(Signature signature) {
    return requireNonNull(instructions.get(signature));
  }
}
