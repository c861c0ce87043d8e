package dev.wavesmith.compiler.finish;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The memory instructions that may be in flight, and the registers that they will write. */
final class Scoreboard {
  /** No wait is needed. */
  static final int ANY_COUNT = Integer.MAX_VALUE;

  private static final int NOTHING = -1;

  /** The instructions of one class on one counter. */
  record Queue(int counter, int instructionClass, boolean isInOrder) {}

  final List<Queue> queues;

  // By queue: how many have been issued, and how many of those are known to be done.
  private final int[] issued;
  private final int[] done;

  // By register: the queue that will write it, and as which of its instructions.
  private final int[] queueOf = new int[Operand.FIRST_VIRTUAL];
  private final int[] ticket = new int[Operand.FIRST_VIRTUAL];

  /** The registers for which {@link #queueOf} is set. */
  private final IntList tracked = new IntList();

  Scoreboard(Hardware hardware) {
    List<Queue> all = new ArrayList<>();
    for (int counter = 0; counter < hardware.counters().size(); counter++) {
      Hardware.Counter row = hardware.counters().get(counter);
      for (int left = row.inOrder() | row.anyOrder(); left != 0; left &= left - 1) {
        all.add(
            new Queue(
                counter,
                Integer.lowestOneBit(left),
                (row.inOrder() & Integer.lowestOneBit(left)) != 0));
      }
    }
    queues = List.copyOf(all);
    issued = new int[queues.size()];
    done = new int[queues.size()];
    Arrays.fill(queueOf, NOTHING);
  }

  void clear() {
    while (!tracked.isEmpty()) {
      queueOf[tracked.removeLast()] = NOTHING;
    }
    Arrays.fill(issued, 0);
    Arrays.fill(done, 0);
  }

  void issue(int queue) {
    issued[queue]++;
  }

  /** Notes that the instruction issued last in a queue writes a register. */
  void expect(int register, int queue) {
    track(register, queue, issued[queue]);
  }

  private void track(int register, int queue, int number) {
    if (queueOf[register] == NOTHING) {
      tracked.add(register);
    }
    queueOf[register] = queue;
    ticket[register] = number;
  }

  private boolean isPending(int register) {
    return queueOf[register] != NOTHING && ticket[register] > done[queueOf[register]];
  }

  /** Lowers the counts to wait for, by counter, so that a register has its value. */
  void require(int register, int[] counts) {
    if (isPending(register)) {
      Queue queue = queues.get(queueOf[register]);
      counts[queue.counter()] =
          Math.min(
              counts[queue.counter()],
              queue.isInOrder() ? issued[queueOf[register]] - ticket[register] : 0);
    }
  }

  void requireAllRegisters(int[] counts) {
    for (int i = 0; i < tracked.size(); i++) {
      require(tracked.get(i), counts);
    }
  }

  /** Applies a wait, and returns whether it can make a difference. */
  boolean await(int counter, int count) {
    boolean matters = false;
    for (int queue = 0; queue < issued.length; queue++) {
      if (queues.get(queue).counter() == counter
          && issued[queue] - count > done[queue]
          && (count == 0 || queues.get(queue).isInOrder())) {
        done[queue] = issued[queue] - count;
        matters = true;
      }
    }
    return matters;
  }

  /** From here on, earlier instructions of every queue may be in flight. */
  void assumeBusy() {
    for (int queue = 0; queue < issued.length; queue++) {
      assumeBusy(queue);
    }
  }

  private void assumeBusy(int queue) {
    if (done[queue] == issued[queue]) {
      issued[queue]++;
    }
  }

  /** Appends the state: the busy queues, a count, then each pending register's queue and age. */
  void save(IntList out) {
    int busy = 0;
    for (int queue = 0; queue < issued.length; queue++) {
      busy |= done[queue] < issued[queue] ? 1 << queue : 0;
    }
    out.add(busy);
    int countAt = out.add(0);
    int kept = 0;
    for (int i = 0; i < tracked.size(); i++) {
      int register = tracked.get(i);
      if (isPending(register)) {
        tracked.set(kept++, register);
        out.add(register);
        out.add(queueOf[register]);
        out.add(issued[queueOf[register]] - ticket[register]);
      } else {
        queueOf[register] = NOTHING;
      }
    }
    tracked.truncate(kept);
    out.set(countAt, kept);
  }

  /**
   * Joins a saved state to this one. A register that the two expect from different queues cannot be
   * tracked, so {@code counts} is lowered to wait for the saved one at once.
   */
  void join(IntList saved, int from, int[] counts) {
    for (int queue = 0; queue < issued.length; queue++) {
      if ((saved.get(from) >> queue & 1) != 0) {
        assumeBusy(queue);
      }
    }
    for (int left = saved.get(from + 1), at = from + 2; left > 0; left--, at += 3) {
      int register = saved.get(at);
      int queue = saved.get(at + 1);
      // Treating it as younger than it is only makes the wait for it stricter.
      int number = Math.max(issued[queue] - saved.get(at + 2), done[queue] + 1);
      if (isPending(register) && queueOf[register] != queue) {
        counts[queues.get(queue).counter()] = 0;
      } else {
        track(register, queue, isPending(register) ? Math.max(number, ticket[register]) : number);
      }
    }
  }
}
