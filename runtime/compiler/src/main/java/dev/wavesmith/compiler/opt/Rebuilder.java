package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the live part of a shader anew through the builder, which simplifies it on the way. Every
 * NIR pass is one of these, with hooks that replace instructions or unroll loops.
 */
class Rebuilder {
  static final int MAX_OPERANDS = 32;

  /** An open construct of the source. */
  private static final class Frame {
    int start;
    int handle;
    int slotMark;
    int edgeCount;

    /** The marker at which the code being walked ends. */
    int limit;

    boolean isInSecondArm;

    /** How often an unrolled loop may still start over; -1 for a loop that stays one. */
    int roundsLeft;

    /** The IF that a rotated loop runs before it starts and after each round; otherwise NONE. */
    int test;

    /** For each edge, the new operand of each live phi after the construct's end. */
    final IntList phiOperands = new IntList();

    final IntList slotEdges = new IntList();

    /** Pairs of a new loop phi, and the source phi or the complement of the slot that it is for. */
    final IntList loopPhis = new IntList();
  }

  final NirBuilder builder;
  final Slots slots;
  final LiveValues live = new LiveValues();
  Nir source;

  /** Whether {@link #defined} is called, which would cost every pass a virtual call a value. */
  boolean watchesDefinitions;

  private final IntList mapStorage = new IntList();

  /** For a value, its new value; for an open construct, its depth; for an exit, its edge. */
  private int[] map = mapStorage.array();

  private final List<Frame> frames = new ArrayList<>();
  private final IntList values = new IntList();
  private final int[] operands = new int[MAX_OPERANDS];
  private int depth;

  Rebuilder(NirBuilder builder) {
    this.builder = builder;
    slots = new Slots(builder);
    source = builder.nir();
  }

  /** Runs before the first instruction, when the builder has started. */
  void prepare() {}

  /** The new value of a live instruction that is no marker or phi. */
  int rebuild(int value) {
    return copy(value);
  }

  /** How often a loop's body starts, if it is to be unrolled; otherwise 0. */
  int rounds(int loop) {
    return 0;
  }

  /**
   * The IF that is to move from the top of a loop to its bottom, or NONE. It must hold only an exit
   * from the loop, and only starts of blocks and what is safe to run twice may come before it.
   */
  int testToRotate(int loop) {
    return Nir.NONE;
  }

  /** Builds a whole IF or BLOCK without its markers, or else returns false. */
  boolean flatten(int start) {
    return false;
  }

  /** Runs just before a loop that stays one is built, where it is known to start. */
  void beforeLoop(int loop) {}

  /** Adds the slots that a loop assigns to the list, each once. */
  void slotsAssignedIn(int loop, IntList assigned) {}

  /** What {@link #map} is to give for a value that was just rebuilt; NONE to be asked each time. */
  int defined(int value, int rebuilt) {
    return rebuilt;
  }

  /** The new value of one that has none noted. */
  int unmapped(int value) {
    int width = source.width(value);
    map[value] =
        source.isConstant(value)
            ? builder.constant(width, source.bits(value))
            : builder.undefined(width);
    return map[value];
  }

  /** Notes the new value of a source value. */
  final void define(int value, int rebuilt) {
    map[value] = watchesDefinitions ? defined(value, rebuilt) : rebuilt;
  }

  /** The new value of a source value. */
  final int map(int value) {
    return map[value] != Nir.NONE ? map[value] : unmapped(value);
  }

  final int mapOperand(int value, int index) {
    return map(source.operand(value, index));
  }

  final int copy(int value) {
    int count = source.operandCount(value);
    for (int i = 0; i < count; i++) {
      operands[i] = mapOperand(value, i);
    }
    return builder.build(source.op(value), operands, count);
  }

  final void run(Nir from, Nir to) {
    source = from;
    live.analyze(from);
    map = mapStorage.fill(from.size(), Nir.NONE);
    numberEdges();
    builder.start(to, Builder.Mode.OPTIMIZE);
    slots.clear();
    depth = 0;
    prepare();
    to.inheritLine(from, Nir.NONE);
    for (int at = 0; at < from.size(); ) {
      at = step(at);
    }
  }

  /** Rebuilds what is at a position, and returns the one to go on at. */
  private int step(int at) {
    int op = source.op(at);
    int next = at + 1;
    if (op > Nir.EXIT && live.isLive(at)) {
      visit(at);
    } else if (op > Nir.PHI && op <= Nir.EXIT) {
      next = marker(at, op);
    }
    if (op <= Nir.EXIT && !builder.isReachable()) {
      next = depth == 0 ? source.size() : frames.get(depth - 1).limit;
    }
    builder.nir().inheritLine(source, at);
    return next;
  }

  final void visit(int value) {
    builder.forbid(source.forbidden(value));
    define(value, rebuild(value));
  }

  /** Gives each EXIT, ELSE and END the index that its edge has in phis. */
  private void numberEdges() {
    for (int at = 0; at < source.size(); at++) {
      int op = source.op(at);
      if (op == Nir.IF) {
        int otherwise = source.link(at);
        map[otherwise] = 0;
        map[source.link(otherwise)] = source.isReached(otherwise) ? 1 : 0;
      } else if (op == Nir.BLOCK || op == Nir.LOOP) {
        map[source.link(at)] = 0;
      } else if (op == Nir.EXIT) {
        map[at] = map[source.link(source.link(at))]++;
      }
    }
  }

  /** Handles a marker, and returns the position to go on at. */
  private int marker(int at, int op) {
    builder.forbid(0);
    if ((op == Nir.IF || op == Nir.BLOCK) && flatten(at)) {
      return source.end(at) + 1;
    } else if (op == Nir.IF) {
      return beginIf(at);
    } else if (op == Nir.BLOCK) {
      beginBlock(at);
      return at + 1;
    } else if (op == Nir.LOOP) {
      return beginLoop(at);
    } else if (op == Nir.EXIT) {
      exit(at);
      return at + 1;
    }
    Frame frame = frames.get(depth - 1);
    if (source.op(frame.start) == Nir.LOOP) {
      return endRound(frame);
    }
    recordEdge(frame, at);
    return source.op(frame.start) == Nir.IF && !frame.isInSecondArm
        ? beginSecondArm(frame, op)
        : finish(frame);
  }

  private void beginBlock(int start) {
    push(start, source.link(start)).handle = builder.beginBlock();
  }

  private void exit(int marker) {
    Frame target = frames.get(map[source.link(marker)]);
    recordEdge(target, marker);
    builder.exit(target.handle);
  }

  private Frame push(int start, int limit) {
    if (depth == frames.size()) {
      frames.add(new Frame());
    }
    map[start] = depth;
    Frame frame = frames.get(depth++);
    frame.start = start;
    frame.limit = limit;
    frame.slotMark = slots.enter();
    frame.edgeCount = 0;
    frame.isInSecondArm = false;
    frame.test = Nir.NONE;
    frame.phiOperands.clear();
    frame.slotEdges.clear();
    frame.loopPhis.clear();
    return frame;
  }

  /** The arm that leaves goes first, and so does the only one that has code. */
  private int beginIf(int start) {
    int otherwise = source.link(start);
    int end = source.link(otherwise);
    boolean swaps =
        source.isReached(otherwise)
            && (!source.isReached(end)
                || (source.skipFillers(start + 1) == otherwise
                    && source.skipFillers(otherwise + 1) != end));
    int condition = mapOperand(start, 0);
    builder.beginIf(swaps ? builder.inot(condition) : condition);
    push(start, swaps ? end : otherwise);
    return (swaps ? otherwise : start) + 1;
  }

  private int beginSecondArm(Frame frame, int firstArmEnd) {
    int otherwise = source.link(frame.start);
    slots.undo(frame.slotMark);
    builder.beginElse();
    frame.isInSecondArm = true;
    frame.limit = firstArmEnd == Nir.ELSE ? source.link(otherwise) : otherwise;
    return (firstArmEnd == Nir.ELSE ? otherwise : frame.start) + 1;
  }

  private int beginLoop(int start) {
    int end = source.link(start);
    int rounds = source.isReached(end) ? rounds(start) : 1;
    Frame frame = push(start, end);
    frame.roundsLeft = rounds - 1;
    frame.test = rounds == 0 ? testToRotate(start) : Nir.NONE;
    if (rounds > 0 || frame.test != Nir.NONE) {
      frame.handle = builder.beginBlock();
    }
    if (frame.test != Nir.NONE) {
      takeEdgeToTop(start, 0);
      runTest(frame);
    }
    if (rounds == 0) {
      beforeLoop(start);
      int handle = builder.beginLoop(source.unroll(start));
      frame.handle = frame.test == Nir.NONE ? handle : frame.handle;
    }
    for (int phi = source.nextPhi(start); phi != Nir.NONE; phi = source.nextPhi(phi)) {
      if (live.isLive(phi)) {
        int next = source.operand(phi, 1);
        int value = mapOperand(phi, 0);
        if (rounds == 0 && next != phi && next != source.operand(phi, 0)) {
          value = builder.loopPhi(value);
          Induction.describe(builder, value, source, phi, frame.test);
          frame.loopPhis.add(value);
          frame.loopPhis.add(phi);
        }
        define(phi, value);
      }
    }
    if (rounds == 0) {
      values.clear();
      slotsAssignedIn(start, values);
      for (int i = 0; i < values.size(); i++) {
        int slot = values.get(i);
        slots.write(slot, builder.loopPhi(slots.read(slot)));
        frame.loopPhis.add(slots.read(slot));
        frame.loopPhis.add(~slot);
      }
    }
    if (frame.test == Nir.NONE) {
      return start + 1;
    }
    rebuildTop(frame);
    for (int at = start; at < frame.test; at++) {
      if (source.op(at) == Nir.BLOCK) {
        beginBlock(at);
      }
    }
    return source.end(frame.test) + 1;
  }

  /** Builds what comes before a rotated loop's test. */
  private void rebuildTop(Frame frame) {
    for (int at = frame.start + 1; at < frame.test; at++) {
      if (source.op(at) > Nir.EXIT && live.isLive(at)) {
        visit(at);
        builder.nir().inheritLine(source, at);
      }
    }
  }

  private void runTest(Frame frame) {
    rebuildTop(frame);
    builder.beginIf(mapOperand(frame.test, 0));
    exit(source.skipFillers(frame.test + 1));
    builder.end();
    builder.nir().inheritLine(source, frame.test);
  }

  private int endRound(Frame frame) {
    if (!builder.isReachable()) {
      return finish(frame);
    }
    if (frame.test != Nir.NONE) {
      takeEdgeToTop(frame.start, 1);
      runTest(frame);
      for (int i = 0; i < frame.loopPhis.size(); i += 2) {
        builder.setNext(frame.loopPhis.get(i), map(frame.loopPhis.get(i + 1)));
      }
      return finish(frame);
    } else if (frame.roundsLeft < 0) {
      for (int i = 0; i < frame.loopPhis.size(); i += 2) {
        int origin = frame.loopPhis.get(i + 1);
        builder.setNext(
            frame.loopPhis.get(i), origin < 0 ? slots.read(~origin) : mapOperand(origin, 1));
      }
      return finish(frame);
    }
    if (frame.roundsLeft-- == 0) {
      throw new IllegalStateException("an unrolled loop did not end after its counted rounds");
    }
    takeEdgeToTop(frame.start, 1);
    return frame.start + 1;
  }

  /** Makes a loop's phis stand for the values of an edge. */
  private void takeEdgeToTop(int loop, int edge) {
    values.clear();
    collectPhiOperands(loop, edge, values);
    int next = 0;
    for (int phi = source.nextPhi(loop); phi != Nir.NONE; phi = source.nextPhi(phi)) {
      if (live.isLive(phi)) {
        define(phi, values.get(next++));
      }
    }
  }

  private void collectPhiOperands(int marker, int edge, IntList into) {
    for (int phi = source.nextPhi(marker); phi != Nir.NONE; phi = source.nextPhi(phi)) {
      if (live.isLive(phi)) {
        into.add(mapOperand(phi, edge));
      }
    }
  }

  private void recordEdge(Frame frame, int marker) {
    if (builder.isReachable()) {
      collectPhiOperands(source.end(frame.start), map[marker], frame.phiOperands);
      slots.recordEdge(frame.slotMark, frame.slotEdges);
      frame.edgeCount++;
    }
  }

  private int finish(Frame frame) {
    depth--;
    if (frame.test != Nir.NONE) {
      builder.end();
    }
    builder.end();
    slots.leave(frame.slotMark, frame.slotEdges, frame.edgeCount);
    int end = source.end(frame.start);
    if (frame.edgeCount > 0) {
      int phis = frame.phiOperands.size() / frame.edgeCount;
      int[] row = values.fill(frame.edgeCount, 0);
      int column = 0;
      for (int phi = source.nextPhi(end); phi != Nir.NONE; phi = source.nextPhi(phi)) {
        if (live.isLive(phi)) {
          for (int edge = 0; edge < frame.edgeCount; edge++) {
            row[edge] = frame.phiOperands.get(edge * phis + column);
          }
          column++;
          define(phi, builder.phi(row, frame.edgeCount));
        }
      }
    }
    return end + 1;
  }
}
