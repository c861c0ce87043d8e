package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Map;

/** The cycles after which an instruction's result can be used: those of its slowest class. */
public final class Latencies {
  private final int[] cycles;

  public Latencies(Hardware hardware) {
    cycles = new int[hardware.instructions().size()];
    for (Map.Entry<String, Long> row :
        hardware.tables().getOrDefault("latency", Map.of()).entrySet()) {
      int instructionClass = 1 << InstructionClass.NAMES.indexOf(row.getKey());
      for (int opcode = 0; opcode < cycles.length; opcode++) {
        if (hardware.instructions().get(opcode).isIn(instructionClass)) {
          cycles[opcode] = Math.max(cycles[opcode], row.getValue().intValue());
        }
      }
    }
  }

  public int of(int opcode) {
    return cycles[opcode];
  }
}
