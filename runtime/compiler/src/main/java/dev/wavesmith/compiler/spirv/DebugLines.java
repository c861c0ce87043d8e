package dev.wavesmith.compiler.spirv;

import dev.wavesmith.SourceLine;
import dev.wavesmith.core.SourceLines;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.DebugInfo;
import dev.wavesmith.generated.spirv.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives NIR the source lines of a module. A line that names no file or number is left out. */
final class DebugLines {
  private static final String SET_NAME = "NonSemantic.Shader.DebugInfo.";

  private final Instruction in;
  private final Nir nir;
  private final List<SourceLine> table;

  /** By word offset: one more than the instruction's index in the table, or NONE. */
  private final int[] lineAt;

  private final Set<Integer> sets = new HashSet<>();
  private final Map<Integer, String> files = new HashMap<>();
  private final Map<Integer, Integer> constants = new HashMap<>();
  private int current = SourceLines.NONE;

  /** Scans the whole module, and adds its lines to the table. */
  DebugLines(Context context, int words, List<SourceLine> table) {
    in = context.in;
    nir = context.b.nir();
    this.table = table;
    lineAt = new int[words];
    int line = SourceLines.NONE;
    for (boolean more = in.moveTo(Instruction.HEADER_WORDS); more; more = in.advance()) {
      line = lineAfter(line);
      lineAt[in.offset()] = line;
    }
  }

  /** What is built from now on comes from the current instruction. */
  void enter() {
    finish();
    current = lineAt[in.offset()];
  }

  void finish() {
    nir.lines().extend(nir.size(), current);
  }

  private int lineAfter(int line) {
    switch (in.opcode()) {
      case Op.OpExtInstImport -> {
        if (in.string(2).startsWith(SET_NAME)) {
          sets.add(in.word(1));
        }
      }
      case Op.OpString -> files.put(in.wordOrZero(1), in.string(2));
      case Op.OpConstant -> constants.put(in.wordOrZero(2), in.wordOrZero(3));
      case Op.OpLine -> {
        return number(in.wordOrZero(1), in.wordOrZero(2));
      }
      case Op.OpExtInst -> {
        return sets.contains(in.wordOrZero(3)) ? lineAfterDebugInfo(line) : line;
      }
      // A line holds to the end of its block.
      case Op.OpNoLine, Op.OpLabel -> {
        return SourceLines.NONE;
      }
      default -> {}
    }
    return line;
  }

  private int lineAfterDebugInfo(int line) {
    int instruction = in.wordOrZero(4);
    if (instruction == DebugInfo.DebugSource) {
      files.put(in.word(2), files.get(in.wordOrZero(5)));
    } else if (instruction == DebugInfo.DebugLine) {
      return number(in.wordOrZero(5), constants.get(in.wordOrZero(6)));
    }
    return instruction == DebugInfo.DebugNoLine ? SourceLines.NONE : line;
  }

  private int number(int fileId, @Nullable Integer line) {
    String file = files.get(fileId);
    if (file == null || line == null || line <= 0) {
      return SourceLines.NONE;
    }
    table.add(new SourceLine(file, line));
    return table.size();
  }
}
