package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Op;
import java.util.HashMap;
import java.util.Map;

/** Counts the instructions that inlining would read, in far less time than reading them takes. */
final class InlinedSize {
  private static final class Body {
    final IntList callees = new IntList();
    long instructions;
    boolean isCounted;
  }

  private final Map<Integer, Body> bodies = new HashMap<>();

  private InlinedSize(Instruction in) {
    Body body = new Body();
    for (boolean more = in.moveTo(Instruction.HEADER_WORDS); more; more = in.advance()) {
      if (in.opcode() == Op.OpFunction) {
        body = new Body();
        bodies.put(in.resultId(), body);
      } else if (in.opcode() == Op.OpFunctionCall) {
        body.callees.add(in.wordOrZero(3));
      }
      body.instructions++;
    }
  }

  /** Refuses a function that is too large with all its calls. The cursor stays where it is. */
  static void check(Instruction in, int function) {
    int site = in.offset();
    long instructions = new InlinedSize(in).of(function, 0);
    in.moveTo(site);
    in.require(
        instructions <= Limits.INLINED_INSTRUCTIONS,
        "inlining gives more than the limit of " + Limits.INLINED_INSTRUCTIONS + " instructions");
  }

  /** Recursion and calls that nest too deeply count for too little; the reader refuses both. */
  private long of(int function, int depth) {
    Body body = bodies.get(function);
    if (body == null || depth > Limits.CALL_DEPTH) {
      return 0;
    } else if (!body.isCounted) {
      body.isCounted = true;
      for (int i = 0; i < body.callees.size(); i++) {
        long sum = body.instructions + of(body.callees.get(i), depth + 1);
        body.instructions = Math.min(sum, Limits.INLINED_INSTRUCTIONS + 1);
      }
    }
    return body.instructions;
  }
}
