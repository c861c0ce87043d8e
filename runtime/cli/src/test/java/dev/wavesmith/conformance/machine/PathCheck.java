package dev.wavesmith.conformance.machine;

import dev.wavesmith.core.hazard.HazardMatcher;
import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.hazard.Sequences;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** Holds code to the counter and hazard rows along every path, without running it. */
final class PathCheck {
  /** Waits cannot tell loads apart that are older than this. */
  private static final int OLDEST = 64;

  /** A line, and the row that it breaks. */
  record Objection(int line, String row) {}

  private record Load(int queue, int register) {}

  private static final class State {
    final Sequences begun = new Sequences();

    /** The loads in flight, and the fewest instructions that follow each in its queue. */
    final Map<Load, Integer> ages = new HashMap<>();

    boolean addAll(State other) {
      Map<Load, Integer> before = Map.copyOf(ages);
      other.ages.forEach((load, age) -> ages.merge(load, age, Math::min));
      boolean hasNewHazards = begun.addAll(other.begun);
      return hasNewHazards || !before.equals(ages);
    }

    State copy() {
      State copy = new State();
      copy.addAll(this);
      return copy;
    }
  }

  private final Hardware hardware;
  private final List<Hardware.Queue> queues;
  private final HazardMatcher matcher;
  private final List<Line> lines;
  private final List<Issued> issued = new ArrayList<>();
  private final Map<Integer, Integer> byLabel = new HashMap<>();
  private final Set<Integer> starts = new HashSet<>(Set.of(0));

  /** By line, for the branch targets. */
  private final Map<Integer, State> states = new HashMap<>();

  private final Set<Integer> enders = new HashSet<>();
  private final Optional<Objection> objection;

  PathCheck(Hardware hardware, List<Line> lines) {
    this.hardware = hardware;
    this.lines = lines;
    queues = hardware.queues();
    matcher = new HazardMatcher(hardware);
    for (Line line : lines) {
      byLabel.putIfAbsent(line.label(), issued.size());
      Decoded decoded = line.decoded();
      Issued one = new Issued(decoded.form().opcode(), decoded.info());
      for (int i = 0; i < decoded.info().operandCount(); i++) {
        one.setOperand(i, decoded.operand(i), decoded.value(i));
      }
      issued.add(one);
    }
    lines.stream()
        .filter(line -> line.target() != Line.NONE)
        .forEach(line -> starts.add(byLabel.get(line.target())));
    states.put(0, new State());
    objection = explore(states, 0, at -> false, at -> true);
  }

  Optional<Objection> objection() {
    return objection;
  }

  /** Whether a wait ends a hazard that has begun on some path. */
  boolean endsHazard(int wait) {
    return enders.contains(wait);
  }

  /** What is wrong with the code, which must pass, once a line is deleted. */
  Optional<Objection> objectionWithout(int deleted) {
    int start = deleted;
    while (!starts.contains(start)) {
      start--;
    }
    return states.containsKey(start)
        ? explore(new HashMap<>(states), start, at -> at == deleted, at -> true)
        : Optional.empty();
  }

  /** Whether a line would break a row if no wait had the same mnemonic as the given one. */
  boolean isNeededWithoutItsLike(int wait, int line) {
    String mnemonic = lines.get(wait).mnemonic();
    return explore(
            new HashMap<>(Map.of(0, new State())),
            0,
            at -> lines.get(at).mnemonic().equals(mnemonic),
            at -> at == line)
        .isPresent();
  }

  boolean isInLoop(int line) {
    return lines.subList(line, lines.size()).stream()
        .anyMatch(later -> later.target() != Line.NONE && byLabel.get(later.target()) <= line);
  }

  private Optional<Objection> explore(
      Map<Integer, State> known, int first, IntPredicate isDeleted, IntPredicate isWatched) {
    TreeSet<Integer> work = new TreeSet<>(Set.of(first));
    while (!work.isEmpty()) {
      int at = work.pollFirst();
      State state = known.get(at).copy();
      for (boolean goesOn = true; goesOn; ) {
        Line line = lines.get(at);
        Optional<String> broken = isDeleted.test(at) ? Optional.empty() : run(state, at);
        if (broken.isPresent() && isWatched.test(at)) {
          return Optional.of(new Objection(at, broken.get()));
        }
        if (line.target() != Line.NONE) {
          reach(known, byLabel.get(line.target()), state, work);
        }
        at++;
        goesOn = at < lines.size() && !line.info().isIn(InstructionClass.NO_FALL_THROUGH);
        if (goesOn && starts.contains(at)) {
          reach(known, at, state, work);
          goesOn = false;
        }
      }
    }
    return Optional.empty();
  }

  private static void reach(Map<Integer, State> known, int at, State state, Set<Integer> work) {
    State joined = known.getOrDefault(at, state).copy();
    if (joined.addAll(state) || !known.containsKey(at)) {
      known.put(at, joined);
      work.add(at);
    }
  }

  private Optional<String> run(State state, int at) {
    int hazard = matcher.completed(state.begun, issued.get(at), HazardMatcher.ALL);
    String broken = hazard == HazardMatcher.NONE ? null : hardware.hazards().get(hazard).name();
    Sequences before = new Sequences();
    before.addAll(state.begun);
    matcher.issue(state.begun, issued.get(at), HazardMatcher.ALL);
    if (LlvmPasses.isWaitOrNop(lines.get(at)) && state.copy().begun.addAll(before)) {
      enders.add(at);
    }
    for (int queue = 0; queue < queues.size(); queue++) {
      if (!follow(state.ages, queue, lines.get(at).decoded())) {
        broken = hardware.counters().get(queues.get(queue).counter()).name();
      }
    }
    return Optional.ofNullable(broken);
  }

  /** Returns whether the instruction keeps clear of the loads of a queue. */
  private boolean follow(Map<Load, Integer> ages, int queue, Decoded instruction) {
    Hardware.Queue row = queues.get(queue);
    Hardware.Counter counter = hardware.counters().get(row.counter());
    InstructionInfo info = instruction.info();
    boolean joins = row.takes(info);
    boolean keepsClear = true;
    boolean mayOverwrite = joins && row.isInOrder() && counter.writesInOrder();
    for (int i = mayOverwrite ? info.resultCount() : 0; i < info.operandCount(); i++) {
      long count = instruction.value(i);
      if (loads(queue, instruction.operand(i)).stream().anyMatch(ages::containsKey)) {
        keepsClear = false;
      } else if (info.operandName(i).equals(counter.name()) && count != Bits.ones(info.width(i))) {
        ages.entrySet().removeIf(e -> e.getKey().queue() == queue && e.getValue() >= count);
      }
    }
    if (joins && row.isInOrder()) {
      ages.replaceAll((load, age) -> load.queue() == queue ? Math.min(age + 1, OLDEST) : age);
    }
    for (int i = 0; joins && i < info.resultCount(); i++) {
      loads(queue, instruction.operand(i)).forEach(load -> ages.put(load, 0));
    }
    return keepsClear;
  }

  private static List<Load> loads(int queue, int operand) {
    List<Load> loads = new ArrayList<>();
    for (int i = 0; Operand.isRegister(operand) && i < Operand.dwords(operand); i++) {
      loads.add(new Load(queue, Operand.index(operand) + i));
    }
    return loads;
  }
}
