package dev.wavesmith.compiler.flow;

import dev.wavesmith.compiler.flow.ControlFlowGraph.Ending;
import dev.wavesmith.core.IntList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Gives each loop one entry. Where a loop has several, every edge to one of them goes to a new
 * block that notes the destination, and from there to one dispatcher, which goes on to it. No code
 * is copied, and a block still dominates those that it did.
 */
public final class Reducer {
  private static final int NONE = ControlFlowGraph.NONE;

  /**
   * The graph with the new blocks after the old ones.
   *
   * @param destinations by block: the old block that it stands for; NONE for a dispatcher
   */
  public record Result(ControlFlowGraph graph, IntList destinations) {}

  private final ControlFlowGraph original;
  private final IntConsumer spend;
  private final List<IntList> successors = new ArrayList<>();
  private final List<IntList> predecessors = new ArrayList<>();
  private final IntList destinations = new IntList();

  /** By block: the number of the part of the graph in which it is being looked at. */
  private final IntList parts = new IntList();

  private final Deque<IntList> pending = new ArrayDeque<>();
  private int lastPart;

  /** {@code spend} is told of the work, which nested loops can make quadratic. */
  public Reducer(ControlFlowGraph original, IntConsumer spend) {
    this.original = original;
    this.spend = spend;
  }

  public Result reduce() {
    for (int block = 0; block < original.size(); block++) {
      add(block);
      for (int i = 0; i < original.successorCount(block); i++) {
        successors.get(block).add(original.successor(block, i));
      }
    }
    IntList entry = new IntList();
    entry.add(0);
    IntList reached = postorder(entry, 0);
    for (int i = 0; i < reached.size(); i++) {
      IntList targets = successors.get(reached.get(i));
      for (int s = 0; s < targets.size(); s++) {
        predecessors.get(targets.get(s)).add(reached.get(i));
      }
    }
    pending.push(reached);
    while (!pending.isEmpty()) {
      findLoops(pending.pop());
    }
    ControlFlowGraph graph = new ControlFlowGraph(successors.size());
    for (int block = 0; block < successors.size(); block++) {
      for (int i = 0; i < successors.get(block).size(); i++) {
        graph.addSuccessor(successors.get(block).get(i));
      }
      Ending added = destinations.get(block) == NONE ? Ending.SWITCH : Ending.JUMP;
      graph.end(block, block < original.size() ? original.ending(block) : added);
    }
    return new Result(graph, destinations);
  }

  private int add(int destination) {
    successors.add(new IntList());
    predecessors.add(new IntList());
    parts.add(0);
    return destinations.add(destination);
  }

  /** Of the blocks of a part that some roots reach. They move to a new part, the last. */
  private IntList postorder(IntList roots, int part) {
    int seen = ++lastPart;
    IntList order = new IntList();
    IntList path = new IntList();
    IntList cursors = new IntList();
    for (int root = 0; root < roots.size() || !path.isEmpty(); ) {
      int next;
      if (path.isEmpty()) {
        next = roots.get(root++);
      } else if (cursors.last() < successors.get(path.last()).size()) {
        next = successors.get(path.last()).get(cursors.last());
        cursors.set(cursors.size() - 1, cursors.last() + 1);
      } else {
        order.add(path.removeLast());
        cursors.removeLast();
        continue;
      }
      spend.accept(1);
      if (parts.get(next) == part) {
        parts.set(next, seen);
        path.add(next);
        cursors.add(0);
      }
    }
    return order;
  }

  /** The strongly connected components, by Kosaraju's two searches. */
  private void findLoops(IntList blocks) {
    int part = ++lastPart;
    for (int i = 0; i < blocks.size(); i++) {
      parts.set(blocks.get(i), part);
    }
    IntList order = postorder(blocks, part);
    int unassigned = lastPart;
    for (int i = order.size() - 1; i > -1; i--) {
      if (parts.get(order.get(i)) == unassigned) {
        IntList loop = reaching(order.get(i), unassigned);
        if (loop.size() > 1) {
          giveOneEntry(loop);
        }
      }
    }
  }

  private IntList reaching(int block, int part) {
    IntList found = new IntList();
    parts.set(block, ++lastPart);
    found.add(block);
    for (int i = 0; i < found.size(); i++) {
      IntList sources = predecessors.get(found.get(i));
      for (int p = 0; p < sources.size(); p++) {
        if (parts.get(sources.get(p)) == part) {
          parts.set(sources.get(p), lastPart);
          found.add(sources.get(p));
        }
      }
    }
    return found;
  }

  private void giveOneEntry(IntList loop) {
    IntList entries = new IntList();
    IntList rest = new IntList();
    for (int i = 0; i < loop.size(); i++) {
      (isEntry(loop.get(i)) ? entries : rest).add(loop.get(i));
    }
    if (entries.size() > 1) {
      int dispatcher = add(NONE);
      for (int i = 0; i < entries.size(); i++) {
        redirect(entries.get(i), dispatcher);
      }
    }
    pending.push(rest);
  }

  private boolean isEntry(int block) {
    IntList sources = predecessors.get(block);
    for (int i = 0; i < sources.size(); i++) {
      if (parts.get(sources.get(i)) != parts.get(block)) {
        return true;
      }
    }
    return block == 0;
  }

  private void redirect(int entry, int dispatcher) {
    IntList sources = predecessors.get(entry);
    for (int i = 0; i < sources.size(); i++) {
      IntList targets = successors.get(sources.get(i));
      spend.accept(targets.size());
      for (int s = 0; s < targets.size(); s++) {
        if (targets.get(s) == entry) {
          int note = add(entry);
          successors.get(note).add(dispatcher);
          targets.set(s, note);
        }
      }
    }
    successors.get(dispatcher).add(entry);
  }
}
