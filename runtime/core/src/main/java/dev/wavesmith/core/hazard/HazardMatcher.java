package dev.wavesmith.core.hazard;

import static dev.wavesmith.core.hazard.EventMatcher.BINDING;
import static dev.wavesmith.core.hazard.EventMatcher.SET;
import static dev.wavesmith.core.hazard.Sequences.ENTRY;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import java.util.List;

/**
 * Follows the hazards of a target through instructions, for the compiler and the emulator alike. A
 * set of hazards is a bit for each. One thread at a time may use it.
 */
public final class HazardMatcher {
  public static final int NONE = -1;
  public static final long ALL = -1L;

  // An entry's header has a byte each for its hazard, its last step, and each count that is left.
  private static final int STEP_SHIFT = 8;
  private static final int COUNTS_SHIFT = 16;

  // The sets of hazards that an instruction can start, complete, or affect once they have begun.
  private static final int STARTS = 0;
  private static final int COMPLETES = 1;
  private static final int AFFECTS = 2;
  private static final int IS_KNOWN = 3;
  private static final int ROLES = 4;

  /** A hazard made ready for matching; its arrays go by step. */
  private static final class Row {
    final long[] anyRegisters = new long[BINDING];
    final EventMatcher[][] events;

    /** Then by expiry. */
    final EventMatcher[][][] expiries;

    /** The counts, in their place in a header; 0 where those of the step before go on. */
    final long[] counts;

    Row(Hazard hazard) {
      List<Hazard.Stage> steps = hazard.steps();
      events = new EventMatcher[steps.size()][];
      expiries = new EventMatcher[steps.size()][][];
      counts = new long[steps.size()];
      for (int step = 0; step < events.length; step++) {
        events[step] = EventMatcher.of(steps.get(step).events());
        List<Hazard.Expiry> until = steps.get(step).until();
        expiries[step] =
            until.isEmpty() && step > 0 ? expiries[step - 1] : new EventMatcher[until.size()][];
        for (int i = 0; i < until.size(); i++) {
          expiries[step][i] = EventMatcher.of(until.get(i).events());
          counts[step] |= (long) until.get(i).count() << (COUNTS_SHIFT + Byte.SIZE * i);
        }
      }
      for (int word = 0; word < SET * hazard.variables().size(); word++) {
        anyRegisters[word] = EventMatcher.word(hazard.variables().get(word / SET), word % SET);
      }
    }
  }

  private final List<Hazard> hazards;
  private final Row[] rows;

  /** By opcode, then by its uses of the register files and by role; filled when first needed. */
  private final long[][] roles;

  private final long[] bound = new long[BINDING + SET];
  private final Sequences advanced = new Sequences();

  public HazardMatcher(Hardware hardware) {
    hazards = hardware.hazards();
    rows = new Row[hazards.size()];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = new Row(hazards.get(i));
    }
    roles = new long[hardware.instructions().size()][];
  }

  /** The hazards that an instruction can start, with the right operands. */
  public long mayStart(int opcode) {
    return roles(opcode, Issued.USE_COMBINATIONS - 1, STARTS);
  }

  /** The hazards whose last step an instruction can be, with the right operands. */
  public long mayComplete(int opcode) {
    return roles(opcode, Issued.USE_COMBINATIONS - 1, COMPLETES);
  }

  /** One of some hazards that the instruction would complete, or NONE. */
  public int completed(Sequences begun, Issued instruction, long among) {
    long wanted = begun.isEmpty() ? 0 : among & roles(instruction, COMPLETES);
    for (int at = 0; wanted != 0 && at < begun.end; at += ENTRY) {
      int hazard = hazardOf(begun.words[at]);
      EventMatcher[][] events = rows[hazard].events;
      if ((wanted >> hazard & 1) != 0 && stepOf(begun.words[at]) == events.length - 2) {
        for (EventMatcher event : events[events.length - 1]) {
          if (event.match(instruction, begun.words, at + 1, bound) > 0) {
            return hazard;
          }
        }
      }
    }
    return NONE;
  }

  /** A register that a variable stands for, in the hazard that {@link #completed} just gave. */
  public int register(int hazard, int variable) {
    int word = 0;
    while (bound[variable * SET + word] == 0) {
      word++;
    }
    return (hazards.get(hazard).variables().get(variable).isVector() ? Operand.FIRST_VGPR : 0)
        + word * Long.SIZE
        + Long.numberOfTrailingZeros(bound[variable * SET + word]);
  }

  /** Lets an instruction run. It starts no hazard but those in {@code among}. */
  public void issue(Sequences begun, Issued instruction, long among) {
    if (!begun.isEmpty()) {
      long affected = roles(instruction, AFFECTS);
      if (affected != 0) {
        advance(begun, instruction, affected);
      }
    }
    for (long left = among & roles(instruction, STARTS); left != 0; left &= left - 1) {
      int hazard = Long.numberOfTrailingZeros(left);
      Row row = rows[hazard];
      for (EventMatcher event : row.events[0]) {
        if (event.match(instruction, row.anyRegisters, 0, bound) > 0) {
          begun.add(header(hazard, 0, 0), bound, 0);
        }
      }
    }
  }

  /** Adds all that any code can leave behind: each step of some hazards, with any registers. */
  public void assumeWorst(Sequences begun, long among) {
    for (int hazard = 0; hazard < rows.length; hazard++) {
      long header = 0;
      for (int step = 0;
          (among >> hazard & 1) != 0 && step < rows[hazard].counts.length - 1;
          step++) {
        header = header(hazard, step, header);
        begun.add(header, rows[hazard].anyRegisters, 0);
      }
    }
  }

  private void advance(Sequences begun, Issued instruction, long affected) {
    long[] words = begun.words;
    int kept = 0;
    for (int at = 0; at < begun.end; at += ENTRY) {
      int hazard = hazardOf(words[at]);
      if ((affected >> hazard & 1) != 0) {
        Row row = rows[hazard];
        int step = stepOf(words[at]);
        for (int i = 0; step + 2 < row.events.length && i < row.events[step + 1].length; i++) {
          if (row.events[step + 1][i].match(instruction, words, at + 1, bound) > 0) {
            advanced.add(header(hazard, step + 1, words[at]), bound, 0);
          }
        }
        if (expires(row.expiries[step], instruction, words, at)) {
          continue;
        }
      }
      if (kept < at) {
        System.arraycopy(words, at, words, kept, ENTRY);
      }
      kept += ENTRY;
    }
    begun.end = kept;
    begun.addAll(advanced);
    advanced.clear();
  }

  /** Counts an instruction against an entry, and returns whether nothing is left of it. */
  private boolean expires(EventMatcher[][] expiries, Issued instruction, long[] words, int at) {
    for (int i = 0; i < expiries.length; i++) {
      int shift = COUNTS_SHIFT + Byte.SIZE * i;
      for (EventMatcher event : expiries[i]) {
        int weight = event.match(instruction, words, at + 1, bound);
        if (weight > 0 && event.variable != Hazard.NO_VARIABLE) {
          if (removeBound(words, at + 1, event.variable * SET)) {
            return true;
          }
        } else if (weight >= (words[at] >> shift & 0xff)) {
          return true;
        } else if (weight > 0) {
          words[at] -= (long) weight << shift;
          break;
        }
      }
    }
    return false;
  }

  /** Takes the registers just matched from a variable, and returns whether it has none left. */
  private boolean removeBound(long[] words, int binding, int set) {
    long left = 0;
    for (int word = set; word < set + SET; word++) {
      words[binding + word] &= ~bound[word];
      left |= words[binding + word];
    }
    return left == 0;
  }

  private long header(int hazard, int step, long before) {
    long counts = rows[hazard].counts[step];
    return hazard
        | (long) step << STEP_SHIFT
        | (counts != 0 ? counts : before >>> COUNTS_SHIFT << COUNTS_SHIFT);
  }

  private static int hazardOf(long header) {
    return (int) header & 0xff;
  }

  private static int stepOf(long header) {
    return (int) header >> STEP_SHIFT & 0xff;
  }

  private long roles(Issued instruction, int role) {
    return roles(instruction.opcode, instruction.uses, role);
  }

  private long roles(int opcode, int uses, int role) {
    long[] known = roles[opcode];
    if (known == null || known[ROLES * uses + IS_KNOWN] == 0) {
      known = findRoles(opcode, uses);
    }
    return known[ROLES * uses + role];
  }

  private long[] findRoles(int opcode, int uses) {
    if (roles[opcode] == null) {
      roles[opcode] = new long[ROLES * Issued.USE_COMBINATIONS];
    }
    long[] known = roles[opcode];
    known[ROLES * uses + IS_KNOWN] = 1;
    for (int hazard = 0; hazard < rows.length; hazard++) {
      Row row = rows[hazard];
      for (int step = 0; step < row.events.length; step++) {
        int role = step == 0 ? STARTS : step == row.events.length - 1 ? COMPLETES : AFFECTS;
        known[ROLES * uses + role] |= isPossible(row.events[step], opcode, uses) << hazard;
        for (EventMatcher[] expiry : row.expiries[step]) {
          known[ROLES * uses + AFFECTS] |= isPossible(expiry, opcode, uses) << hazard;
        }
      }
    }
    return known;
  }

  private static long isPossible(EventMatcher[] events, int opcode, int uses) {
    for (EventMatcher event : events) {
      if (event.isPossible(opcode, uses)) {
        return 1;
      }
    }
    return 0;
  }
}
