package dev.wavesmith.core.assembly;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of the scalar operand codes. */
final class RegisterNames {
  /** In the table of sizes: the register stands for an operand of any size. */
  static final int ANY_SIZE = 0;

  /** A name for some dwords from a code on. Beyond two, it is a file with numbered registers. */
  record Named(int code, int dwords) {
    boolean isFile() {
      return dwords > 2;
    }
  }

  /** Where two names mean the same, the last is printed. */
  private final Map<String, Named> byName = new LinkedHashMap<>();

  private final Map<Named, String> names = new HashMap<>();
  private final List<Map.Entry<String, Named>> files;

  RegisterNames(Map<String, Long> codes, Map<String, Long> sizes) {
    add("s", 0, Collections.min(codes.values()).intValue());
    codes.forEach(
        (name, code) -> {
          int dwords = sizes.getOrDefault(name, 1L).intValue();
          add(name, code.intValue(), dwords);
          if (dwords == 2) {
            add(name + "_lo", code.intValue(), 1);
            add(name + "_hi", code.intValue() + 1, 1);
          }
        });
    files = byName.entrySet().stream().filter(entry -> entry.getValue().isFile()).toList();
  }

  private void add(String name, int code, int dwords) {
    byName.put(name, new Named(code, dwords));
    names.put(new Named(code, dwords), name);
  }

  @Nullable Named find(String name) {
    return byName.get(name);
  }

  /** The name of a run of registers, if there is such a run. */
  @Nullable String name(int code, int dwords) {
    for (Map.Entry<String, Named> entry : files) {
      Named file = entry.getValue();
      if (code >= file.code() && code + dwords <= file.code() + file.dwords()) {
        return run(entry.getKey(), code - file.code(), dwords);
      }
    }
    return names.getOrDefault(new Named(code, dwords), names.get(new Named(code, ANY_SIZE)));
  }

  static String run(String file, int first, int dwords) {
    return dwords == 1 ? file + first : file + "[" + first + ":" + (first + dwords - 1) + "]";
  }
}
