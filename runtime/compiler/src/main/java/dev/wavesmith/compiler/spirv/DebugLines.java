package dev.wavesmith.compiler.spirv;

import dev.wavesmith.SourceLine;
import dev.wavesmith.core.SourceLines;
import dev.wavesmith.core.nir.Nir;
import java.util.List;

/** Gives NIR the source lines of a module. */
final class DebugLines {
  private final Instruction in;
  private final Nir nir;

  /** By word offset: one more than the instruction's index in the table, or NONE. */
  private final int[] lineAt;

  private int current = SourceLines.NONE;

  /** Scans the whole module, and adds its lines to the table. */
  DebugLines(Context context, int words, List<SourceLine> table) {
    in = context.in;
    nir = context.b.nir();
    lineAt = new int[words];
    SourceScanner source = new SourceScanner(in);
    for (boolean more = in.moveTo(Instruction.HEADER_WORDS); more; more = in.advance()) {
      source.read();
      SourceLine line = source.line();
      if (line != null && (table.isEmpty() || !line.equals(table.get(table.size() - 1)))) {
        table.add(line);
      }
      lineAt[in.offset()] = line == null ? SourceLines.NONE : table.size();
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
}
