package dev.wavesmith.compiler.object;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.core.machine.Hardware;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A processor with the settings that a code object demands of it, in ROCm's spelling: {@code
 * PROCESSOR:setting+:other-}. A setting that is left out may be either; the code suits both.
 */
public record TargetId(String processor, SortedMap<String, Boolean> settings) {
  /** For each setting of a processor, the first of its two bits in the ELF flags. */
  private static final String TABLE = "target_settings";

  private static final int ANY = 1;
  private static final int OFF = 2;
  private static final int ON = 3;

  public static TargetId parse(String text) {
    String[] parts = text.split(":", -1);
    SortedMap<String, Boolean> settings = new TreeMap<>();
    for (int i = 1; i < parts.length; i++) {
      String part = parts[i];
      if (!part.matches("\\w+[+-]")
          || settings.put(part.substring(0, part.length() - 1), part.endsWith("+")) != null) {
        throw new UnsupportedFeatureException(
            "the target '" + text + "' must name each setting once, followed by + or -");
      }
    }
    return new TargetId(parts[0], Collections.unmodifiableSortedMap(settings));
  }

  /** Whether the flags of an ELF file name a processor, with any settings. */
  public static boolean namesProcessor(int flags, Hardware hardware) {
    int rest = flags;
    for (long bit : hardware.table(TABLE).values()) {
      rest &= ~(ON << bit);
    }
    return rest == hardware.entry("elf", "flags");
  }

  /** Refuses a setting that the processor lacks. */
  public void check(Hardware hardware) {
    for (String name : settings.keySet()) {
      if (!hardware.table(TABLE).containsKey(name)) {
        throw new UnsupportedFeatureException(
            "%s has no setting '%s'; its settings are %s"
                .formatted(processor, name, new TreeSet<>(hardware.table(TABLE).keySet())));
      }
    }
  }

  int elfFlags(Hardware hardware) {
    int flags = hardware.entry("elf", "flags");
    for (Map.Entry<String, Long> row : hardware.table(TABLE).entrySet()) {
      Boolean isOn = settings.get(row.getKey());
      flags |= (isOn == null ? ANY : isOn ? ON : OFF) << row.getValue();
    }
    return flags;
  }

  /** With the settings in alphabetical order, as a loader compares them. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(processor);
    settings.forEach((name, isOn) -> text.append(':').append(name).append(isOn ? '+' : '-'));
    return text.toString();
  }
}
