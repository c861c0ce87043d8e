package dev.wavesmith.core.hazard;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import java.util.BitSet;
import java.util.List;

/** Tells whether an instruction is an event of a hazard, and for which registers. */
final class EventMatcher {
  /** A set of registers of one file has this many words. */
  static final int SET = 4;

  /** A binding is a set for each of two variables. */
  static final int BINDING = 2 * SET;

  private final BitSet opcodes;
  private final Hazard.Access[] accesses;
  private final Hazard.Value[] values;

  /** The one variable that the event names, if any does. */
  final int variable;

  private EventMatcher(Hazard.Event event) {
    opcodes = event.opcodes();
    accesses = event.accesses().toArray(new Hazard.Access[0]);
    values = event.values().toArray(new Hazard.Value[0]);
    int named = Hazard.NO_VARIABLE;
    for (Hazard.Access access : accesses) {
      named = Math.max(named, access.variable());
    }
    variable = named;
  }

  static EventMatcher[] of(List<Hazard.Event> events) {
    EventMatcher[] matchers = new EventMatcher[events.size()];
    for (int i = 0; i < matchers.length; i++) {
      matchers[i] = new EventMatcher(events.get(i));
    }
    return matchers;
  }

  static long word(Hazard.Registers set, int word) {
    return set.isVector() ? -1L : word == 0 ? set.low() : word == 1 ? set.high() : 0;
  }

  /** Whether an instruction that uses the register files so can be the event. */
  boolean isPossible(int opcode, int uses) {
    if (!opcodes.get(opcode)) {
      return false;
    }
    for (Hazard.Access access : accesses) {
      int wanted =
          (access.reads() ? Issued.READS_SCALAR : 0) | (access.writes() ? Issued.WRITES_SCALAR : 0);
      int shift = access.registers().isVector() ? Issued.VECTOR_SHIFT : 0;
      if (!access.isNegated() && (uses >> shift & wanted) == 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * How often an instruction counts as the event, or 0 if it is none.
   *
   * @param bound gets the binding at {@code from}, narrowed to what the instruction allows; the
   *     words after that are room for one more set
   */
  int match(Issued instruction, long[] source, int from, long[] bound) {
    if (!opcodes.get(instruction.opcode)) {
      return 0;
    }
    System.arraycopy(source, from, bound, 0, BINDING);
    for (Hazard.Access access : accesses) {
      if (!narrow(access, instruction, bound)) {
        return 0;
      }
    }
    int weight = 1;
    for (Hazard.Value value : values) {
      int index = instruction.info.operandIndex(value.operand());
      long actual = instruction.values[index] & Bits.ones(instruction.info.width(index));
      if (value.test() == Hazard.Test.PLUS) {
        weight += (int) Math.min(actual, value.number());
      } else if ((actual == value.number()) != (value.test() == Hazard.Test.EQUAL)) {
        return 0;
      }
    }
    return weight;
  }

  private static boolean narrow(Hazard.Access access, Issued instruction, long[] bound) {
    gather(access, instruction, bound);
    long left = 0;
    for (int word = 0; word < SET; word++) {
      long touched = bound[BINDING + word];
      if (access.variable() == Hazard.NO_VARIABLE) {
        left |= touched & word(access.registers(), word);
      } else {
        int at = access.variable() * SET + word;
        bound[at] &= access.isNegated() ? ~touched : touched;
        left |= bound[at];
      }
    }
    return (left != 0) != (access.isNegated() && access.variable() == Hazard.NO_VARIABLE);
  }

  /** Puts the registers that the instruction accesses so after the binding. */
  private static void gather(Hazard.Access access, Issued instruction, long[] bound) {
    for (int word = 0; word < SET; word++) {
      bound[BINDING + word] = 0;
    }
    InstructionInfo info = instruction.info;
    int end = access.reads() ? info.operandCount() : info.resultCount();
    for (int i = access.writes() ? 0 : info.resultCount(); i < end; i++) {
      int operand = instruction.operands[i];
      if (Operand.isRegister(operand)
          && (Operand.index(operand) >= Operand.FIRST_VGPR) == access.registers().isVector()
          && (access.operand().isEmpty() || isNamed(access.operand(), instruction, i))) {
        int other = access.isPair() ? 1 : 0;
        int last = (Operand.index(operand) + Operand.dwords(operand) - 1) | other;
        for (int register = Operand.index(operand) & ~other; register <= last; register++) {
          bound[BINDING + (register / Long.SIZE) % SET] |= 1L << register;
        }
      }
    }
  }

  private static boolean isNamed(String name, Issued instruction, int index) {
    return switch (name) {
      case "mask" -> instruction.info.has(index, InstructionInfo.MASK);
      case "high" -> (instruction.operands[index] & Operand.HIGH) != 0;
      default -> instruction.info.operandName(index).equals(name);
    };
  }
}
