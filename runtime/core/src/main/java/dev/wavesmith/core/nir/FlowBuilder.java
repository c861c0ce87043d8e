package dev.wavesmith.core.nir;

import dev.wavesmith.core.LimitException;
import java.util.Arrays;

/**
 * Adds structured control flow to the builder, and leaves out the constructs that are not needed.
 *
 * <p>Callers need not know what was left out. An edge into the end of a construct exists exactly
 * when the code is reachable at an {@link #exit}, at {@link #beginElse}, or at the {@link #end} of
 * an if or a block, and {@link #phi} takes a value for each such edge, in that order.
 */
public abstract class FlowBuilder extends Builder {
  /** The deepest that ifs, blocks and loops may nest. */
  public static final int MAX_NESTING = 4096;

  /** A branch over this many cheap operations costs more than running them. */
  private static final int MAX_FLATTENED = 10;

  private static final class Frame {
    int kind;

    /** NONE when the construct has no markers. */
    int start;

    int condition;
    int numbered;
    int exits;
    int lastExit;
    int outerVariation;
    boolean enteredReachable;
    boolean inElse;
    boolean thenReachesEnd;
  }

  private Frame[] frames = new Frame[0];
  private int open;

  /** The EXIT that made the code unreachable, while no marker has come since. */
  private int closingExit = Nir.NONE;

  // What the last end() left for phi().
  private int endedStart;
  private int endedVariation;
  private int flattenedCondition;

  protected FlowBuilder(OpTable table) {
    super(table);
  }

  protected abstract int select(int condition, int ifTrue, int ifFalse);

  @Override
  public final void start(Nir target, Mode newMode) {
    super.start(target, newMode);
    open = 0;
    closingExit = Nir.NONE;
  }

  public final void beginIf(int condition) {
    Frame frame = push(Nir.IF);
    frame.condition = condition;
    if (!reachable) {
      return;
    }
    if (isDecided(condition)) {
      reachable = isTaken(condition);
      return;
    }
    int at = nir.reserveOperands(1);
    nir.operands[at] = condition;
    frame.start = append(Nir.IF, 0, 1);
  }

  private boolean isDecided(int condition) {
    return mode != Mode.VERBATIM && nir.op(condition) <= Nir.UNDEF;
  }

  private boolean isTaken(int decided) {
    return nir.isConstant(decided) && nir.bits(decided) != 0;
  }

  public final void beginElse() {
    Frame frame = frames[open - 1];
    frame.inElse = true;
    frame.thenReachesEnd = reachable;
    if (frame.start == Nir.NONE) {
      reachable = frame.enteredReachable && !isTaken(frame.condition);
      return;
    }
    numbers.truncate(frame.numbered);
    int otherwise = marker(Nir.ELSE, Nir.NONE);
    nir.bounds[frame.start] = otherwise;
    reachable = true;
    if (!frame.thenReachesEnd && mode != Mode.VERBATIM) {
      // Only the other arm goes on, so it needs no construct, and its values stay visible.
      close(frame.start, otherwise);
      frame.start = Nir.NONE;
    }
  }

  /** Opens a block, and returns the handle that {@link #exit} takes. */
  public final int beginBlock() {
    return begin(Nir.BLOCK);
  }

  /** Opens a loop, and returns the handle that {@link #exit} takes. */
  public final int beginLoop(Nir.Unroll unroll) {
    int handle = begin(Nir.LOOP);
    variationHere = (variationHere | variationHere << 1) & Byte.MAX_VALUE;
    if (reachable) {
      nir.flags[frames[handle].start] = (byte) Nir.UNROLL.indexOf(unroll);
    }
    return handle;
  }

  private int begin(int kind) {
    Frame frame = push(kind);
    if (reachable) {
      frame.start = append(kind, 0, 0);
    }
    return open - 1;
  }

  /** A phi at the top of the loop just opened. It keeps its value until {@link #setNext}. */
  public final int loopPhi(int first) {
    if (!reachable) {
      return undefined(nir.width(first));
    }
    int at = nir.reserveOperands(2);
    nir.operands[at] = first;
    nir.operands[at + 1] = nir.size;
    int phi = append(Nir.PHI, nir.width(first), 2);
    knowNothing(phi);
    nir.variations[phi] = (byte) (variationHere | nir.variations[first]);
    return phi;
  }

  /** Says what holds of a new loop phi in every round. */
  public final void describe(int loopPhi, long atMost, long maySet, boolean variesByLane) {
    if (reachable) {
      know(loopPhi, atMost, maySet);
      nir.variations[loopPhi] |= (byte) (variesByLane ? Nir.VARIES_BY_LANE : 0);
    }
  }

  /** Gives a loop phi its value for the next round; call it just before the loop's end. */
  public final void setNext(int loopPhi, int next) {
    if (reachable) {
      nir.operands[nir.firstOperand[loopPhi] + 1] = next;
    }
  }

  /** Leaves an open block or loop. */
  public final void exit(int handle) {
    if (reachable) {
      Frame target = frames[handle];
      closingExit = marker(Nir.EXIT, target.start);
      target.exits++;
      target.lastExit = closingExit;
      reachable = false;
    }
  }

  /** Closes the innermost construct. An if needs no {@link #beginElse} before. */
  public final void end() {
    Frame frame = frames[open - 1];
    if (frame.kind == Nir.IF && !frame.inElse) {
      beginElse();
    }
    open--;
    endedStart = frame.start;
    flattenedCondition = Nir.NONE;
    variationHere = frame.outerVariation;
    endedVariation = frame.kind == Nir.IF ? nir.variations[frame.condition] : 0;
    if (frame.kind == Nir.IF) {
      endIf(frame);
    } else if (frame.start != Nir.NONE) {
      endExitTarget(frame);
    }
  }

  private void endIf(Frame frame) {
    if (frame.start != Nir.NONE) {
      int otherwise = nir.link(frame.start);
      if (mode == Mode.OPTIMIZE && isCheap(frame.start, otherwise)) {
        nir.ops[frame.start] = Nir.NOP;
        nir.ops[otherwise] = Nir.NOP;
        flattenedCondition = frame.condition;
      } else {
        numbers.truncate(frame.numbered);
        close(frame.start, otherwise);
      }
    }
    reachable |= frame.thenReachesEnd;
  }

  private boolean isCheap(int start, int otherwise) {
    int cost = 0;
    for (int at = nir.size - 1; at > start; at--) {
      if (nir.op(at) > Nir.UNDEF
          && at != otherwise
          && (!nir.mayRunAnyway(at) || ++cost > MAX_FLATTENED)) {
        return false;
      }
    }
    return true;
  }

  private void endExitTarget(Frame frame) {
    if (frame.kind == Nir.BLOCK && mode != Mode.VERBATIM) {
      if (!reachable && frame.exits > 0 && frame.lastExit == closingExit) {
        nir.ops[closingExit] = Nir.NOP;
        frame.exits--;
        reachable = true;
      }
      if (frame.exits == 0) {
        nir.ops[frame.start] = Nir.NOP;
        endedStart = Nir.NONE;
        return;
      }
    }
    numbers.truncate(frame.numbered);
    close(frame.start, frame.start);
    reachable = frame.exits > 0 || (reachable && frame.kind == Nir.BLOCK);
  }

  private void close(int start, int lastOpening) {
    int end = marker(Nir.END, start);
    nir.bounds[lastOpening] = end;
  }

  private int marker(int op, int link) {
    int marker = append(op, 0, 0);
    nir.bounds[marker] = link;
    nir.flags[marker] = (byte) (reachable ? 1 : 0);
    closingExit = Nir.NONE;
    chain.forgetReplacements();
    return marker;
  }

  /**
   * Joins values after {@link #end}, before anything but constants is built.
   *
   * @param count the number of edges, at least 1
   */
  public final int phi(int[] values, int count) {
    if (endedStart == Nir.NONE) {
      return values[0];
    }
    int only = mode == Mode.VERBATIM ? Nir.NONE : onlyValue(values, count);
    if (flattenedCondition != Nir.NONE) {
      return only != Nir.NONE ? only : select(flattenedCondition, values[0], values[1]);
    }
    if (only != Nir.NONE && (only < endedStart || nir.op(only) <= Nir.UNDEF)) {
      return only;
    }
    int at = nir.reserveOperands(count);
    long atMost = 0;
    long maySet = 0;
    int variation = endedVariation;
    for (int i = 0; i < count; i++) {
      nir.operands[at + i] = values[i];
      maySet |= nir.maySet(values[i]);
      variation |= nir.variations[values[i]];
      if (Long.compareUnsigned(nir.atMost(values[i]), atMost) > 0) {
        atMost = nir.atMost(values[i]);
      }
    }
    int phi = append(Nir.PHI, nir.width(values[0]), count);
    know(phi, atMost, maySet);
    nir.variations[phi] = (byte) (variationHere | (variation & Nir.VARIES_BY_LANE));
    return phi;
  }

  /** The one defined value among some, or NONE if they differ. */
  private int onlyValue(int[] values, int count) {
    int only = values[0];
    for (int i = 1; i < count; i++) {
      if (nir.op(only) == Nir.UNDEF) {
        only = values[i];
      } else if (values[i] != only && nir.op(values[i]) != Nir.UNDEF) {
        return Nir.NONE;
      }
    }
    return only;
  }

  private Frame push(int kind) {
    if (open == frames.length) {
      if (open == MAX_NESTING) {
        throw new LimitException("control flow nests deeper than " + MAX_NESTING + " levels");
      }
      frames = Arrays.copyOf(frames, Math.max(16, 2 * open));
      for (int i = open; i < frames.length; i++) {
        frames[i] = new Frame();
      }
    }
    Frame frame = frames[open++];
    frame.kind = kind;
    frame.start = Nir.NONE;
    frame.numbered = numbers.count();
    frame.exits = 0;
    frame.outerVariation = variationHere;
    frame.enteredReachable = reachable;
    frame.inElse = false;
    return frame;
  }
}
