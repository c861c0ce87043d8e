package dev.wavesmith.compiler;

import dev.wavesmith.Statistics;
import dev.wavesmith.Statistics.Kind;
import dev.wavesmith.compiler.finish.Listing;
import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.KernelCode;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.generated.machine.InstructionClass;
import dev.wavesmith.generated.machine.Target;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts what a finished kernel has and needs. */
final class KernelStatistics {
  private KernelStatistics() {}

  static Statistics of(Target target, Shader shader, KernelCode code, Listing listing) {
    Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      counts.put(kind, 0);
    }
    List<Listing.Entry> entries = listing.entries();
    int padding = entries.size() - 1;
    for (Listing.Entry entry : entries.subList(0, padding)) {
      counts.merge(kindOf(target.hardware().instructions().get(entry.opcode())), 1, Integer::sum);
    }
    return new Statistics(
        shader.name(),
        counts,
        entries.get(padding).offset(),
        code.sgprs(),
        code.vgprs(),
        code.spilledSgprs(),
        code.spilledVgprs(),
        code.scratchBytes(),
        shader.sharedBytes(),
        new Occupancy(target)
            .resident(shader.invocations(), shader.sharedBytes(), code.sgprs(), code.vgprs()));
  }

  private static Kind kindOf(InstructionInfo instruction) {
    if (instruction.isIn(InstructionClass.BRANCH)) {
      return Kind.BRANCH;
    } else if (instruction.isIn(InstructionClass.COUNTER_WAIT)) {
      return Kind.WAIT;
    } else if (instruction.isIn(InstructionClass.SCALAR_LOAD)) {
      return Kind.SCALAR_MEMORY;
    } else if (instruction.isIn(
        InstructionClass.VECTOR_LOAD
            | InstructionClass.SAMPLED_LOAD
            | InstructionClass.VECTOR_STORE)) {
      return Kind.VECTOR_MEMORY;
    } else if (instruction.isIn(InstructionClass.SHARED_MEMORY)) {
      return Kind.SHARED_MEMORY;
    } else if (instruction.isIn(InstructionClass.VECTOR_ALU)) {
      return Kind.VECTOR_ALU;
    }
    boolean computes =
        instruction.isIn(InstructionClass.SCALAR_ALU) && !instruction.isIn(InstructionClass.FENCE);
    return computes ? Kind.SCALAR_ALU : Kind.OTHER;
  }
}
