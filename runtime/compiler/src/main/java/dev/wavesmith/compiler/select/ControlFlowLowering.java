package dev.wavesmith.compiler.select;

import static dev.wavesmith.compiler.machine.InstructionList.GO_TO;
import static dev.wavesmith.compiler.machine.InstructionList.IF_NO_LANES;
import static dev.wavesmith.compiler.machine.InstructionList.IF_SCC_CLEAR;
import static dev.wavesmith.compiler.machine.InstructionList.IF_SCC_SET;
import static dev.wavesmith.compiler.machine.InstructionList.LABEL;

import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Roles;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns structured control flow into branches and exec masks.
 *
 * <p>A divergent construct saves the lanes that enter it, and switches them on again at its end. An
 * exit takes its lanes out of the saved masks of the constructs that it leaves on the way. When no
 * lane is left, the wave goes to the nearest place where some may be waiting; so no loop, scalar
 * load or barrier ever runs without a lane.
 */
final class ControlFlowLowering {
  private static final int NO_LABEL = -1;

  private static final class Frame {
    int start;
    boolean isDivergent;

    /** The lanes to switch on at the end; OFF if nothing needs them. */
    int saved;

    /** The top of a loop, or the else arm that is still to come. */
    int otherLabel;

    int endLabel;
    int edges;

    /** Whether lanes may leave without reaching the end. */
    boolean losesLanes;

    /** The nearest divergent frame, which may be this one; -1 if there is none. */
    int nearestDivergent;
  }

  private final Program program;
  private final MachineEmitter emitter;
  private final Roles roles;
  private final RuleSelection selection;
  private final PhiCopies phis;
  private final List<Frame> frames = new ArrayList<>();

  /** For the start of an open construct, its depth; for an END, 1 if it must restore exec. */
  private final IntList markerFacts = new IntList();

  private int depth;

  /** The block in which a lane is now, or NO_LABEL where none can be. */
  private int block;

  ControlFlowLowering(
      Program program, MachineEmitter emitter, Roles roles, RuleSelection selection) {
    this.program = program;
    this.emitter = emitter;
    this.roles = roles;
    this.selection = selection;
    phis = new PhiCopies(program, emitter, roles, selection);
  }

  private Nir nir() {
    return selection.nir();
  }

  void start() {
    phis.start();
    markerFacts.fill(nir().size(), 0);
    // Nothing is restored where the next thing is the end of the program or another restore.
    boolean lanesMatter = false;
    for (int at = nir().size() - 1; at > -1; at--) {
      if (nir().op(at) == Nir.END) {
        int start = nir().link(at);
        markerFacts.set(at, lanesMatter ? 1 : 0);
        lanesMatter =
            nir().op(start) == Nir.LOOP
                || phis.follow(at)
                || (lanesMatter && !selection.divergence.isDivergent(start));
      } else if (nir().op(at) > Nir.UNDEF && selection.live.isLive(at)) {
        lanesMatter = true;
      }
    }
    depth = 0;
    block = NO_LABEL;
    enter(program.newLabel());
  }

  /** Whether the code so far can run on. */
  boolean isReachable() {
    return block != NO_LABEL;
  }

  /** Emits a marker, and returns the position of the last instruction that it has dealt with. */
  int marker(int at) {
    switch (nir().op(at)) {
      case Nir.IF -> {
        return beginIf(at);
      }
      case Nir.ELSE -> beginElse(at, frames.get(depth - 1));
      case Nir.EXIT -> exit(frames.get(markerFacts.get(nir().link(at))));
      case Nir.END -> end(at, frames.get(depth - 1));
      default -> beginExitTarget(at);
    }
    return at;
  }

  private Frame push(int start) {
    if (depth == frames.size()) {
      frames.add(new Frame());
    }
    Frame frame = frames.get(depth);
    frame.start = start;
    frame.isDivergent = selection.divergence.isDivergent(start);
    frame.saved = Operand.OFF;
    frame.otherLabel = NO_LABEL;
    frame.endLabel = program.newLabel();
    frame.edges = 0;
    frame.losesLanes = false;
    frame.nearestDivergent = frame.isDivergent ? depth : nearestDivergent(depth);
    markerFacts.set(start, depth++);
    return frame;
  }

  /** The innermost divergent frame among the first {@code count}, or -1. */
  private int nearestDivergent(int count) {
    return count == 0 ? -1 : frames.get(count - 1).nearestDivergent;
  }

  private boolean restores(Frame frame) {
    return frame.isDivergent && markerFacts.get(nir().end(frame.start)) != 0;
  }

  private void beginExitTarget(int start) {
    Frame frame = push(start);
    phis.declare(nir().end(start), frame.isDivergent);
    if (restores(frame)) {
      frame.saved = roles.saveLanes();
    }
    if (nir().op(start) == Nir.LOOP) {
      phis.declare(start, false);
      phis.copyEdge(start, 0, false);
      frame.otherLabel = program.newLabel();
      enter(frame.otherLabel);
      phis.receive(start);
    }
  }

  private int beginIf(int start) {
    int otherwise = nir().link(start);
    int end = nir().link(otherwise);
    int condition = nir().operand(start, 0);
    boolean hasElse = nextCode(otherwise) != end;
    int first = nextCode(start);
    if (!hasElse
        && nir().op(first) == Nir.EXIT
        && !phis.follow(end)
        && exitIf(start, frames.get(markerFacts.get(nir().link(first))))) {
      return end;
    }
    Frame frame = push(start);
    phis.declare(end, frame.isDivergent && hasElse);
    if (hasElse) {
      frame.otherLabel = program.newLabel();
    } else {
      // All lanes take the values of the missing arm, and those that run the other overwrite them.
      phis.copyEdge(end, nir().isReached(otherwise) ? 1 : 0, false);
    }
    int skipTo = hasElse ? frame.otherLabel : frame.endLabel;
    if (!frame.isDivergent) {
      selection.useScc(condition);
    } else if (hasElse || restores(frame)) {
      frame.saved = roles.saveAndKeepLanes(selection.use(condition, 0));
    } else {
      roles.keepLanes(selection.use(condition, 0));
    }
    program.addLogicalEdge(block, skipTo);
    branch(frame.isDivergent ? IF_NO_LANES : IF_SCC_CLEAR, skipTo);
    return start;
  }

  /** The first live instruction after a marker. */
  private int nextCode(int marker) {
    int at = marker + 1;
    while (nir().op(at) <= Nir.UNDEF || !selection.live.isLive(at)) {
      at++;
    }
    return at;
  }

  /** An if that holds only an exit needs no block of its own; false if this one does. */
  private boolean exitIf(int start, Frame target) {
    int condition = nir().operand(start, 0);
    boolean isDivergent = selection.divergence.isDivergent(start);
    if (!isDivergent && passesDivergent(target)) {
      return false;
    }
    takeEdge(target);
    if (isDivergent) {
      int mask = selection.use(condition, 0);
      removeFromSavedMasks(target, mask);
      roles.dropLanes(mask);
      branch(IF_NO_LANES, waitingPlace());
    } else {
      selection.useScc(condition);
      branch(IF_SCC_SET, target.endLabel);
    }
    return true;
  }

  private boolean passesDivergent(Frame target) {
    return nearestDivergent(depth) > markerFacts.get(target.start);
  }

  private void exit(Frame target) {
    takeEdge(target);
    removeFromSavedMasks(target, program.exec);
    leave(passesDivergent(target) ? waitingPlace() : target.endLabel);
  }

  private void takeEdge(Frame target) {
    phis.copyEdge(nir().end(target.start), target.edges++, target.isDivergent);
    program.addLogicalEdge(block, target.endLabel);
  }

  private void removeFromSavedMasks(Frame target, int lanes) {
    int leaving = lanes == program.exec ? lanes : Operand.OFF;
    for (int i = nearestDivergent(depth);
        i > markerFacts.get(target.start);
        i = nearestDivergent(i)) {
      Frame passed = frames.get(i);
      passed.losesLanes = true;
      if (passed.saved != Operand.OFF) {
        leaving = leaving == Operand.OFF ? roles.activeLanesOf(lanes) : leaving;
        roles.removeLanes(passed.saved, leaving);
      }
    }
  }

  /** The nearest place at which lanes may be waiting. */
  private int waitingPlace() {
    Frame frame = frames.get(nearestDivergent(depth));
    return nir().op(frame.start) == Nir.IF && frame.otherLabel != NO_LABEL
        ? frame.otherLabel
        : frame.endLabel;
  }

  private void beginElse(int marker, Frame frame) {
    if (isReachable()) {
      takeEdge(frame);
    }
    int elseLabel = frame.otherLabel;
    if (elseLabel != NO_LABEL && isReachable() && !frame.isDivergent) {
      leave(frame.endLabel);
    }
    block = NO_LABEL;
    frame.otherLabel = NO_LABEL;
    if (elseLabel != NO_LABEL) {
      enter(elseLabel);
      if (frame.isDivergent) {
        roles.flipLanes(frame.saved);
        branch(IF_NO_LANES, frame.endLabel);
      }
    } else if (nir().isReached(nir().link(marker))) {
      frame.edges++;
    }
  }

  private void end(int marker, Frame frame) {
    if (isReachable() && nir().op(frame.start) == Nir.LOOP) {
      phis.copyEdge(frame.start, 1, false);
      program.addLogicalEdge(block, frame.otherLabel);
      leave(frame.otherLabel);
    } else if (isReachable()) {
      takeEdge(frame);
    }
    depth--;
    block = NO_LABEL;
    enter(frame.endLabel);
    if (frame.edges == 0) {
      // Every lane has left for somewhere further out, or the loop never ends.
      if (frame.losesLanes) {
        leave(waitingPlace());
      }
      block = NO_LABEL;
      return;
    }
    if (restores(frame)) {
      roles.restoreLanes(frame.saved);
    }
    phis.receive(marker);
    if (restores(frame) && frame.losesLanes) {
      branch(IF_NO_LANES, waitingPlace());
    }
  }

  /** Starts a block, which the current one runs on into. */
  private void enter(int label) {
    if (isReachable()) {
      program.addLogicalEdge(block, label);
    }
    program.code().addLabelled(LABEL, label);
    emitter.forget();
    block = label;
  }

  private void branch(int condition, int label) {
    program.code().addLabelled(condition, label);
    enter(program.newLabel());
  }

  private void leave(int label) {
    program.code().addLabelled(GO_TO, label);
    block = NO_LABEL;
  }
}
