package dev.wavesmith.compiler.nir;

import dev.wavesmith.compiler.flow.ControlFlowGraph;
import dev.wavesmith.compiler.flow.ControlFlowGraph.Ending;
import dev.wavesmith.compiler.flow.Dominators;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Verifies what {@link Nir} promises about its structure, operands and values. */
public final class NirChecker {
  /** A broken promise. */
  public static final class Fault extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final int position;
    private final String reason;

    private Fault(int position, String operation, String reason) {
      super("NIR instruction " + position + " (" + operation + "): " + reason);
      this.position = position;
      this.reason = reason;
    }

    public int position() {
      return position;
    }

    public String reason() {
      return reason;
    }
  }

  private final Nir nir;
  private final boolean strictScopes;

  /** By position: the run of straight code that holds it. A marker ends its run. */
  private final int[] runs;

  /** By position: the marker that opens the arm or construct around it, or NONE. */
  private final int[] scopes;

  private final IntList markers = new IntList();

  /** By the start of a construct: the markers from which control goes to its end. */
  private final Map<Integer, IntList> edges = new HashMap<>();

  private NirChecker(Nir nir, boolean strictScopes) {
    this.nir = nir;
    this.strictScopes = strictScopes;
    runs = new int[nir.size()];
    scopes = new int[nir.size()];
  }

  /**
   * Throws a {@link Fault} at the first broken promise.
   *
   * @param strictScopes whether a value must stay inside the arm or construct that holds it;
   *     otherwise it need only be defined on every way to its use
   */
  public static void check(Nir nir, boolean strictScopes) {
    NirChecker checker = new NirChecker(nir, strictScopes);
    checker.checkStructure();
    checker.checkValues(new Dominators(checker.graphOfRuns()));
  }

  private void require(boolean holds, int at, String otherwise) {
    if (!holds) {
      throw fault(at, otherwise);
    }
  }

  private Fault fault(int at, String reason) {
    return new Fault(at, nir.table().info(nir.op(at)).name(), reason);
  }

  // Structure

  private void checkStructure() {
    IntList open = new IntList();
    boolean reachable = true;
    for (int at = 0; at < nir.size(); at++) {
      runs[at] = markers.size();
      scopes[at] = open.isEmpty() ? Nir.NONE : open.last();
      int op = nir.op(at);
      if (op == Nir.ELSE || op == Nir.END) {
        require(!open.isEmpty(), at, "nothing is open");
        require(nir.link(open.last()) == at, at, "the marker before it does not link here");
        require(nir.isReached(at) == reachable, at, "it is wrong about whether it is reached");
        reachable = close(open, at, reachable);
      } else if (op > Nir.UNDEF) {
        require(reachable, at, "it can never run");
      }
      if (op == Nir.IF || op == Nir.BLOCK || op == Nir.LOOP) {
        open.add(at);
        edges.put(at, new IntList());
      } else if (op == Nir.EXIT) {
        int target = nir.link(at);
        require(
            edges.containsKey(target) && nir.op(target) != Nir.IF && nir.link(target) > at,
            at,
            "it must leave an open block or loop");
        edgesInto(target).add(at);
        reachable = false;
      }
      if (op >= Nir.IF && op <= Nir.EXIT) {
        markers.add(at);
      }
    }
    if (!open.isEmpty()) {
      throw fault(open.last(), "it is never closed");
    }
  }

  /** Passes an ELSE or an END, and says whether the code after it can run. */
  private boolean close(IntList open, int at, boolean reached) {
    int opening = open.removeLast();
    require((nir.op(opening) == Nir.IF) == (nir.op(at) == Nir.ELSE), at, "each if has one else");
    int start = opening;
    if (nir.op(at) == Nir.ELSE) {
      open.add(at);
    } else {
      start = nir.link(at);
      boolean isOwnStart =
          nir.op(opening) == Nir.ELSE ? start == scopes[opening] : start == opening;
      require(isOwnStart, at, "it does not link to its start");
    }
    if (reached && nir.op(start) != Nir.LOOP) {
      edgesInto(start).add(at);
    }
    return nir.op(at) == Nir.ELSE || !edgesInto(start).isEmpty();
  }

  private IntList edgesInto(int start) {
    return Objects.requireNonNull(edges.get(start));
  }

  private ControlFlowGraph graphOfRuns() {
    ControlFlowGraph graph = new ControlFlowGraph(markers.size() + 1);
    for (int run = 0; run < markers.size(); run++) {
      int marker = markers.get(run);
      graph.addSuccessor(runs[destination(marker)] + 1);
      if (nir.op(marker) == Nir.IF) {
        graph.addSuccessor(runs[nir.link(marker)] + 1);
      }
      graph.end(run, nir.op(marker) == Nir.IF ? Ending.CONDITIONAL : Ending.JUMP);
    }
    graph.end(markers.size(), Ending.LEAVE);
    return graph;
  }

  /** The marker after which control goes on from this one. */
  private int destination(int marker) {
    return switch (nir.op(marker)) {
      case Nir.ELSE -> nir.link(marker);
      case Nir.EXIT -> nir.end(nir.link(marker));
      case Nir.END -> nir.op(nir.link(marker)) == Nir.LOOP ? nir.link(marker) : marker;
      default -> marker;
    };
  }

  // Values

  private void checkValues(Dominators dominators) {
    int lastOther = Nir.NONE;
    for (int at = nir.skipFillers(0); at < nir.size(); at = nir.skipFillers(at + 1)) {
      if (nir.op(at) == Nir.PHI) {
        checkPhi(at, lastOther, dominators);
        continue;
      }
      lastOther = at;
      if (nir.op(at) == Nir.IF) {
        checkOperand(at, 0, 1, at, dominators);
      } else if (!nir.has(at, OpTable.STRUCTURAL)) {
        checkOperation(at, dominators);
      }
    }
  }

  private void checkOperation(int at, Dominators dominators) {
    OpTable.Info info = nir.table().info(nir.op(at));
    require(
        nir.operandCount(at) == info.parameters().size(),
        at,
        "it has the wrong number of operands");
    for (int i = 0; i < nir.operandCount(at); i++) {
      OpTable.Parameter parameter = info.parameters().get(i);
      checkOperand(at, i, parameter.width(), at, dominators);
      int operand = nir.operand(at, i);
      if (parameter.constant() && !nir.isConstant(operand)) {
        throw fault(at, parameter.name() + " must be a constant");
      }
      if (!parameter.members().isEmpty()
          && (!nir.isConstant(operand) || nir.bits(operand) >= parameter.members().size())) {
        throw fault(at, parameter.name() + " must be one of " + parameter.members());
      }
    }
  }

  private void checkPhi(int phi, int marker, Dominators dominators) {
    require(
        marker != Nir.NONE && (nir.op(marker) == Nir.LOOP || nir.op(marker) == Nir.END),
        phi,
        "a phi must follow the start of a loop or the end of a construct");
    boolean isLoop = nir.op(marker) == Nir.LOOP;
    int count = isLoop ? 2 : edgesInto(nir.link(marker)).size();
    if (nir.operandCount(phi) != count) {
      throw fault(phi, "it needs " + count + " operands, one for each edge");
    }
    for (int i = 0; i < count; i++) {
      int from = !isLoop ? edgesInto(nir.link(marker)).get(i) : i == 0 ? marker : nir.end(marker);
      if (i == 0 || !isLoop || nir.isReached(from)) {
        checkOperand(phi, i, nir.width(phi), from, dominators);
      }
    }
  }

  /** {@code usedAt} is the user itself, or for a phi the marker that its edge leaves. */
  private void checkOperand(int user, int index, int width, int usedAt, Dominators dominators) {
    int value = nir.operand(user, index);
    if (value < 0 || value >= nir.size() || nir.op(value) == Nir.NOP || nir.width(value) != width) {
      throw fault(user, "operand " + (index + 1) + " must be a value of " + width + " bits");
    }
    if (nir.op(value) <= Nir.UNDEF) {
      return;
    }
    if (value >= usedAt || !dominators.dominates(runs[value], runs[usedAt])) {
      throw fault(user, "operand " + (index + 1) + " is not defined on every way here");
    }
    if (strictScopes && scopes[value] != Nir.NONE && nir.link(scopes[value]) < usedAt) {
      throw fault(user, "operand " + (index + 1) + " is used outside the construct that holds it");
    }
  }
}
