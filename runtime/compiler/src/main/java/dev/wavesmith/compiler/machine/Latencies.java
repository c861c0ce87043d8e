package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.Map;

/** The times of each instruction, which are those of its slowest class. */
public final class Latencies {
  private final int[] latencies;
  private final int[] issueTimes;

  public Latencies(Hardware hardware) {
    latencies = byOpcode(hardware, "latency", 0);
    issueTimes = byOpcode(hardware, "issue", 1);
  }

  private static int[] byOpcode(Hardware hardware, String table, int least) {
    int[] cycles = new int[hardware.instructions().size()];
    Arrays.fill(cycles, least);
    for (Map.Entry<String, Long> row : hardware.table(table).entrySet()) {
      int instructionClass = 1 << InstructionClass.NAMES.indexOf(row.getKey());
      for (int opcode = 0; opcode < cycles.length; opcode++) {
        if (hardware.instructions().get(opcode).isIn(instructionClass)) {
          cycles[opcode] = Math.max(cycles[opcode], row.getValue().intValue());
        }
      }
    }
    return cycles;
  }

  /** The cycles after which the result can be used. */
  public int of(int opcode) {
    return latencies[opcode];
  }

  /** The cycles after which the next instruction can start. */
  public int issue(int opcode) {
    return issueTimes[opcode];
  }
}
