package dev.wavesmith.cli;

import dev.wavesmith.Statistics;
import java.util.function.ToIntFunction;

/** A number that {@code stats} gives for each kernel. Its key in JSON is its name in lower case. */
enum Figure {
  INSTRUCTIONS("instrs", Statistics::instructions),
  SCALAR_ALU("salu", Statistics.Kind.SCALAR_ALU),
  VECTOR_ALU("valu", Statistics.Kind.VECTOR_ALU),
  SCALAR_MEMORY("smem", Statistics.Kind.SCALAR_MEMORY),
  VECTOR_MEMORY("vmem", Statistics.Kind.VECTOR_MEMORY),
  SHARED_MEMORY("ds", Statistics.Kind.SHARED_MEMORY),
  BRANCHES("branch", Statistics.Kind.BRANCH),
  WAITS("wait", Statistics.Kind.WAIT),
  OTHER("other", Statistics.Kind.OTHER),
  CODE_BYTES("bytes", Statistics::codeBytes),
  SGPRS("sgprs", Statistics::sgprs),
  VGPRS("vgprs", Statistics::vgprs),
  SPILLED_SGPRS("s-spills", Statistics::spilledSgprs),
  SPILLED_VGPRS("v-spills", Statistics::spilledVgprs),
  SCRATCH_BYTES("scratch", Statistics::scratchBytes),
  LDS_BYTES("lds", Statistics::sharedBytes),
  OCCUPANCY("occupancy", Statistics::occupancy);

  /** For a narrow column. */
  final String heading;

  /** Whether it counts the instructions of one kind. */
  final boolean isKind;

  @SuppressWarnings("ImmutableEnumChecker") // Each one only reads its argument.
  final ToIntFunction<Statistics> reader;

  Figure(String heading, ToIntFunction<Statistics> reader) {
    this.heading = heading;
    this.reader = reader;
    isKind = false;
  }

  Figure(String heading, Statistics.Kind kind) {
    this.heading = heading;
    reader = statistics -> statistics.instructionsByKind().getOrDefault(kind, 0);
    isKind = true;
  }

  /** For the start of a row. */
  String label() {
    return (isKind ? "  " : "") + Json.key(this).replace('_', ' ');
  }

  boolean isBetter(long after, long before) {
    return this == OCCUPANCY ? after > before : after < before;
  }
}
