package dev.wavesmith.compiler.spirv;

import dev.wavesmith.SourceLine;
import dev.wavesmith.generated.spirv.DebugInfo;
import dev.wavesmith.generated.spirv.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a module's debug information. A line that names no file or number is left out. */
final class SourceScanner {
  private static final String SET_NAME = "NonSemantic.Shader.DebugInfo.";

  private final Instruction in;
  private final Set<Integer> sets = new HashSet<>();
  private final Map<Integer, String> files = new HashMap<>();
  private final Map<Integer, Integer> constants = new HashMap<>();
  private @Nullable SourceLine line;

  SourceScanner(Instruction in) {
    this.in = in;
  }

  /** The line that holds after the instructions so far. */
  @Nullable SourceLine line() {
    return line;
  }

  /** Takes each instruction in turn, from the first. It refuses nothing. */
  void read() {
    switch (in.opcode()) {
      case Op.OpExtInstImport -> {
        if (in.lenientString(2).startsWith(SET_NAME)) {
          sets.add(in.wordOrZero(1));
        }
      }
      case Op.OpString -> files.put(in.wordOrZero(1), in.lenientString(2));
      case Op.OpConstant -> constants.put(in.wordOrZero(2), in.wordOrZero(3));
      case Op.OpLine -> enter(in.wordOrZero(1), in.wordOrZero(2));
      case Op.OpExtInst -> {
        if (sets.contains(in.wordOrZero(3))) {
          readDebugInfo();
        }
      }
      // A line holds to the end of its block.
      case Op.OpNoLine, Op.OpLabel -> line = null;
      default -> {}
    }
  }

  private void readDebugInfo() {
    switch (in.wordOrZero(4)) {
      case DebugInfo.DebugSource -> files.put(in.wordOrZero(2), files.get(in.wordOrZero(5)));
      case DebugInfo.DebugLine -> enter(in.wordOrZero(5), constants.get(in.wordOrZero(6)));
      case DebugInfo.DebugNoLine -> line = null;
      default -> {}
    }
  }

  private void enter(int fileId, @Nullable Integer number) {
    String file = files.get(fileId);
    line = file == null || number == null || number <= 0 ? null : new SourceLine(file, number);
  }
}
