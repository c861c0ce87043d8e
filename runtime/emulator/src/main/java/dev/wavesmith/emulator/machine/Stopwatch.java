package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Estimates when each instruction of a dispatch issues, as if each wave had a SIMD to itself. A
 * wave issues in order, and stalls for an ALU result where it reads it, for memory where it waits
 * on a counter, and for the other waves at a barrier. Times are in turns of the wave.
 */
final class Stopwatch {
  /** No wait leaves more instructions in flight than this. */
  private static final int REMEMBERED = 256;

  /** {@code queues} are those that it joins, a bit each. */
  private record Cost(int issue, int latency, int queues, boolean readsExec) {}

  /** The time of one wave. */
  private final class Clock {
    long now;
    int barriers;
    int barrierPosition;

    /** By register, when its last ALU result is there. */
    final long[] ready = new long[Waits.REGISTERS];

    /** By queue, how many have joined it, and when all up to each of the last are done. */
    final int[] joined = new int[queues.size()];

    final long[][] done = new long[queues.size()][REMEMBERED];
  }

  private final Hardware hardware;
  private final List<Hardware.Queue> queues;
  private final Profile.Counts counts;
  private final int exec;
  private final int cyclesPerTurn;
  private final int takenBranch;
  private final Map<Step, Cost> costs = new HashMap<>();
  private final Map<Wave, Clock> clocks = new HashMap<>();

  /** When the last wave reaches a barrier. No wave is more than one barrier ahead of another. */
  private final long[] lastArrival = new long[2];

  Stopwatch(Hardware hardware, Profile.Counts counts) {
    this.hardware = hardware;
    this.counts = counts;
    queues = hardware.queues();
    exec = hardware.register("exec");
    cyclesPerTurn = hardware.entry("timing", "cycles_per_turn");
    takenBranch = hardware.entry("timing", "taken_branch");
  }

  void startWorkgroup() {
    Arrays.fill(lastArrival, 0);
  }

  void start(Wave wave) {
    clocks.put(wave, new Clock());
  }

  /** Counts the instruction that a wave is at. */
  void issue(Wave wave, Step step, boolean jumps, boolean isBarrier) {
    Clock clock = clockOf(wave);
    Cost cost = costs.computeIfAbsent(step, this::costOf);
    long start = Math.max(clock.now, cost.readsExec() ? clock.ready[exec] : 0);
    for (int register : step.reads) {
      start = Math.max(start, clock.ready[register]);
    }
    start = Math.max(start, awaited(clock, step));
    for (int queue = 0; queue < queues.size(); queue++) {
      if ((cost.queues() >> queue & 1) != 0) {
        long earlier = clock.done[queue][clock.joined[queue] % REMEMBERED];
        clock.done[queue][++clock.joined[queue] % REMEMBERED] =
            Math.max(earlier, start + cost.latency());
      }
    }
    for (int register : step.writes) {
      clock.ready[register] = cost.queues() == 0 ? start + cost.latency() : 0;
    }
    long stall = start - clock.now + (jumps ? takenBranch : 0);
    counts.runs()[wave.position]++;
    counts.issuing()[wave.position] += (long) cost.issue() * cyclesPerTurn;
    counts.stalled()[wave.position] += stall * cyclesPerTurn;
    clock.now += stall + cost.issue();
    if (isBarrier) {
      int parity = ++clock.barriers & 1;
      lastArrival[parity] = Math.max(lastArrival[parity], clock.now);
      clock.barrierPosition = wave.position;
    }
  }

  /** When the counters have fallen as far as an instruction asks. */
  private long awaited(Clock clock, Step step) {
    long time = 0;
    for (int queue = 0; queue < queues.size(); queue++) {
      int left = step.waitCounts[queues.get(queue).counter()];
      if (left != Step.NO_WAIT && left < Math.min(clock.joined[queue], REMEMBERED)) {
        time = Math.max(time, clock.done[queue][(clock.joined[queue] - left) % REMEMBERED]);
      }
    }
    return time;
  }

  /** A wave goes on, from its start or once all others have reached its barrier. */
  void resume(Wave wave) {
    Clock clock = clockOf(wave);
    if (clock.barriers > 0) {
      long release = lastArrival[clock.barriers & 1] + hardware.entry("timing", "barrier");
      counts.stalled()[clock.barrierPosition] += (release - clock.now) * cyclesPerTurn;
      clock.now = release;
    }
  }

  private Clock clockOf(Wave wave) {
    return clocks.computeIfAbsent(wave, key -> new Clock());
  }

  private Cost costOf(Step step) {
    int joins =
        IntStream.range(0, queues.size())
            .map(queue -> queues.get(queue).takes(step.info) ? 1 << queue : 0)
            .sum();
    int latency = most("latency", step.info, joins == 0 ? 1 : hardware.entry("timing", "store"));
    return new Cost(
        most("issue", step.info, 1) + step.idleTurns,
        latency,
        joins,
        step.actions[0].isVector || step.info.isIn(InstructionClass.BRANCH));
  }

  /** The largest row of a table among an instruction's classes. */
  private int most(String table, InstructionInfo info, int otherwise) {
    return hardware.table(table).entrySet().stream()
        .filter(row -> info.isIn(1 << InstructionClass.NAMES.indexOf(row.getKey())))
        .mapToInt(row -> row.getValue().intValue())
        .max()
        .orElse(otherwise);
  }
}
