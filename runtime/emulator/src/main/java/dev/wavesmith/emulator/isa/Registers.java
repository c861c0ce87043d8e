package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/** The registers of a target and their names, numbered as in {@link Operand}. */
public final class Registers {
  private final Map<String, Long> named;
  private final Map<String, Long> namedDwords;

  /** The numbered scalar registers end where the named ones begin. */
  private final int numbered;

  public Registers(Hardware hardware) {
    named = hardware.table("registers");
    namedDwords = hardware.table("register_dwords");
    numbered = Collections.min(named.values()).intValue();
  }

  public boolean isNumbered(int first) {
    return first < numbered || first >= Operand.FIRST_VGPR;
  }

  /** The name of a run of registers; empty if the target has no such run. */
  public Optional<String> name(int first, int dwords) {
    if (first >= Operand.FIRST_VGPR) {
      return run(
          "v", first - Operand.FIRST_VGPR, dwords, Operand.FIRST_VIRTUAL - Operand.FIRST_VGPR);
    } else if (first < numbered) {
      return run("s", first, dwords, numbered);
    }
    for (Map.Entry<String, Long> register : named.entrySet()) {
      long half = first - register.getValue();
      long size = namedDwords.getOrDefault(register.getKey(), 1L);
      if (half == 0 && (dwords == size || register.getKey().equals("null"))) {
        return Optional.of(register.getKey());
      } else if (size == 2 && dwords == 1 && (half == 0 || half == 1)) {
        return Optional.of(register.getKey() + (half == 0 ? "_lo" : "_hi"));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> run(String file, int first, int dwords, int limit) {
    int last = first + dwords - 1;
    return last >= limit
        ? Optional.empty()
        : Optional.of(dwords == 1 ? file + first : file + "[" + first + ":" + last + "]");
  }
}
