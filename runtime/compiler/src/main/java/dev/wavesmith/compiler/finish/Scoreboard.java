package dev.wavesmith.compiler.finish;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Hardware.Queue;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;
import java.util.List;

/** The memory instructions that may be in flight, and the registers that they will write. */
final class Scoreboard {
  /** No wait is needed. */
  static final int ANY_COUNT = Integer.MAX_VALUE;

  final List<Queue> queues;

  // By queue: how many have been issued, and how many of those are known to be done.
  private final int[] issued;
  private final int[] done;

  /** By register: the queues that may write it, a bit each. */
  private final int[] writers = new int[Operand.FIRST_VIRTUAL];

  /** By queue, then by register: as which of its instructions. */
  private final int[][] tickets;

  /** The registers that have writers. */
  private final IntList tracked = new IntList();

  Scoreboard(Hardware hardware) {
    queues = hardware.queues();
    issued = new int[queues.size()];
    done = new int[queues.size()];
    tickets = new int[queues.size()][Operand.FIRST_VIRTUAL];
  }

  void clear() {
    while (!tracked.isEmpty()) {
      writers[tracked.removeLast()] = 0;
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
    if (writers[register] == 0) {
      tracked.add(register);
    }
    writers[register] |= 1 << queue;
    tickets[queue][register] = number;
  }

  private boolean isPending(int register, int queue) {
    return (writers[register] >> queue & 1) != 0 && tickets[queue][register] > done[queue];
  }

  /** Lowers the counts to wait for, by counter, so that a register has its value. */
  void require(int register, int[] counts) {
    for (int left = writers[register]; left != 0; left &= left - 1) {
      int queue = Integer.numberOfTrailingZeros(left);
      if (tickets[queue][register] > done[queue]) {
        Queue row = queues.get(queue);
        int younger = row.isInOrder() ? issued[queue] - tickets[queue][register] : 0;
        counts[row.counter()] = Math.min(counts[row.counter()], younger);
      }
    }
  }

  void requireAllRegisters(int[] counts) {
    for (int i = 0; i < tracked.size(); i++) {
      require(tracked.get(i), counts);
    }
  }

  /** Whether a wait can make a difference. */
  boolean isAffected(int counter, int count) {
    for (int queue = 0; queue < issued.length; queue++) {
      if (finishesSome(queue, counter, count)) {
        return true;
      }
    }
    return false;
  }

  void await(int counter, int count) {
    for (int queue = 0; queue < issued.length; queue++) {
      if (finishesSome(queue, counter, count)) {
        done[queue] = issued[queue] - count;
      }
    }
  }

  private boolean finishesSome(int queue, int counter, int count) {
    return queues.get(queue).counter() == counter
        && issued[queue] - count > done[queue]
        && (count == 0 || queues.get(queue).isInOrder());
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
      int pending = 0;
      for (int queue = 0; queue < issued.length; queue++) {
        if (isPending(register, queue)) {
          pending |= 1 << queue;
          out.add(register);
          out.add(queue);
          out.add(issued[queue] - tickets[queue][register]);
        }
      }
      writers[register] = pending;
      if (pending != 0) {
        tracked.set(kept++, register);
      }
    }
    tracked.truncate(kept);
    out.set(countAt, (out.size() - countAt) / 3);
  }

  /** Joins a saved state to this one. */
  void join(IntList saved, int from) {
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
      track(
          register,
          queue,
          isPending(register, queue) ? Math.max(number, tickets[queue][register]) : number);
    }
  }
}
