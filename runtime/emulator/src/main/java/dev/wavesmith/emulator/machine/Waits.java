package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Registers;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;

/**
 * Follows a wave's instructions in flight, by the {@code counter} rows. Each takes effect at once,
 * but counts as finished only when a wait proves that it is.
 */
final class Waits {
  /** The accumulators follow the vector registers, and may be as many. */
  static final int REGISTERS = 2 * Operand.FIRST_VIRTUAL - Operand.FIRST_VGPR;

  /** Its instructions are numbered from 1 in the order of their issue. */
  private static final class Queue {
    final Hardware.Queue row;
    final String name;
    final boolean writesInOrder;
    final long[] lastWriter = new long[REGISTERS];
    long lastSharedStore;
    long issued;
    long finished;

    Queue(Hardware.Queue row, Hardware.Counter counter) {
      this.row = row;
      name = counter.name();
      writesInOrder = row.isInOrder() && counter.writesInOrder();
    }
  }

  private final Queue[] queues;
  private final Registers registers;

  Waits(Hardware hardware) {
    registers = new Registers(hardware);
    queues =
        hardware.queues().stream()
            .map(row -> new Queue(row, hardware.counters().get(row.counter())))
            .toArray(Queue[]::new);
  }

  void reset() {
    for (Queue queue : queues) {
      queue.finished = queue.issued;
    }
  }

  /** Checks an instruction against those in flight, and adds it to them. */
  void issue(Step step) {
    for (Queue queue : queues) {
      boolean joins = queue.row.takes(step.info);
      if (queue.finished < queue.issued) {
        check(queue, step.reads, "reads");
        if (!(joins && queue.writesInOrder)) {
          check(queue, step.writes, "overwrites");
        }
        int left = step.waitCounts[queue.row.counter()];
        if (left == 0 || (left != Step.NO_WAIT && queue.row.isInOrder())) {
          queue.finished = Math.max(queue.finished, queue.issued - left);
        }
      }
      if (joins) {
        queue.issued++;
        for (int register : step.writes) {
          queue.lastWriter[register] = queue.issued;
        }
        if (step.info.isIn(InstructionClass.SHARED_MEMORY)
            && step.info.isIn(InstructionClass.STORE)) {
          queue.lastSharedStore = queue.issued;
        }
      }
    }
  }

  /** The other waves count on this one's stores to shared memory once it is at a barrier. */
  void checkBarrier() {
    for (Queue queue : queues) {
      if (queue.lastSharedStore > queue.finished) {
        throw new DeviceFault(
            "a store to shared memory has not been waited for with " + queue.name);
      }
    }
  }

  private void check(Queue queue, int[] used, String use) {
    for (int register : used) {
      if (queue.lastWriter[register] > queue.finished) {
        throw new DeviceFault(
            "it %s %s, whose load has not been waited for with %s"
                .formatted(use, registers.name(register, 1).orElse("an accumulator"), queue.name));
      }
    }
  }
}
