package dev.wavesmith.generator.probe;

import static dev.wavesmith.generator.probe.Candidate.kind;
import static dev.wavesmith.generator.probe.Candidate.with;

import dev.wavesmith.dsl.text.FieldBits;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextFormat.Field;
import dev.wavesmith.generator.probe.OperandFacts.Choice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds the opcodes that LLVM decodes, their operands, and an instance of each that assembles. */
final class Sweep {
  private static final int MAX_EXHAUSTED_BITS = 3;

  private final Questions questions;
  private final int inlineZero;

  Sweep(Questions questions, int inlineZero) {
    this.questions = questions;
    this.inlineZero = inlineZero;
  }

  List<Candidate> run(List<TextFormat> formats) {
    List<Candidate> all = new ArrayList<>();
    for (TextFormat format : formats) {
      List<Field> operands = format.operands().stream().filter(f -> f.kind() != null).toList();
      for (int opcode = 0; opcode < 1 << format.opcodeBits().size(); opcode++) {
        Candidate candidate = new Candidate(format, operands, opcode);
        if (formats.stream().noneMatch(other -> other.claims(candidate.start, format))) {
          all.add(candidate);
          tryStart(candidate, candidate.start);
        }
      }
    }
    questions.ask();
    for (Candidate candidate : all) {
      if (candidate.startText.isEmpty()) {
        // Some instructions exist only with a flag.
        candidate.format.modifiers().stream()
            .filter(flag -> flag.part().isEmpty() && flag.bits().size() == 1)
            .forEach(flag -> tryStart(candidate, flipped(candidate.start, flag)));
      }
    }
    questions.ask();
    all.removeIf(candidate -> candidate.startText.isEmpty());
    all.forEach(this::findOperands);
    questions.ask();
    for (int changes = 0; changes <= 2; changes++) {
      for (Candidate candidate : all) {
        if (candidate.base == null) {
          findBase(candidate, changes);
        }
      }
      questions.ask();
    }
    return withoutFalseBranches(all);
  }

  /** A branch prints its distance like any number, but only a branch takes a label for it. */
  private List<Candidate> withoutFalseBranches(List<Candidate> all) {
    Set<Candidate> others = new HashSet<>();
    for (Candidate candidate : all) {
      if (candidate.base != null && candidate.format.showsLabel()) {
        others.add(candidate);
        String text = candidate.base().text().replaceFirst(" \\w+$", " somewhere");
        if (text.endsWith(" somewhere")) {
          questions.encode(candidate, text, sample -> others.remove(candidate));
        }
      }
    }
    questions.ask();
    return all.stream().filter(candidate -> !others.contains(candidate)).toList();
  }

  private static BitSet flipped(BitSet bits, Field flag) {
    return with(bits, flag.bits(), FieldBits.get(bits, flag.bits()) ^ 1);
  }

  /** The modifiers on which it may depend whether an instruction is valid. */
  private static List<Field> settings(TextFormat format) {
    return format.modifiers().stream()
        .filter(field -> field.part().isEmpty() && !format.isOnRequest(field.name()))
        .toList();
  }

  /** The values of a narrow field, and some of a wide one. LLVM may crash on one without a name. */
  static long[] values(TextFormat format, Field field) {
    int width = field.bits().size();
    return width <= MAX_EXHAUSTED_BITS
        ? LongStream.range(0, 1L << width).filter(value -> format.canWrite(field, value)).toArray()
        : new long[] {1, 3, 1L << (width - 1), (1L << width) - 1};
  }

  private void tryStart(Candidate candidate, BitSet bits) {
    questions.decode(
        bits,
        candidate.format.dwords(),
        text -> {
          if (candidate.startText.isEmpty()) {
            candidate.start = bits;
            candidate.startText = text;
          }
        });
  }

  private void findOperands(Candidate candidate) {
    for (Field operand : candidate.operands) {
      if (kind(operand).vgpr() >= 0) {
        tryRegister(
            candidate, operand, Choice.VGPR, candidate.withVgpr(candidate.start, operand, 0));
        for (int places = 2; places <= candidate.places(operand); places++) {
          int filled = places;
          questions.decode(
              candidate.withVgprs(candidate.start, operand, 0, places),
              candidate.format.dwords(),
              text -> candidate.listPlaces = filled);
        }
      }
      if (kind(operand).sgpr() >= 0) {
        tryRegister(candidate, operand, Choice.SGPR, candidate.withSgpr(candidate.start, operand));
      }
    }
  }

  private void tryRegister(Candidate candidate, Field operand, Choice file, BitSet bits) {
    questions.decode(
        bits,
        candidate.format.dwords(),
        text -> {
          Candidate.Seen seen = candidate.seen(text, operand);
          if (seen.dwords() > 0
              && seen.isValid()
              && (seen.file() == 's') == (file == Choice.SGPR)) {
            candidate
                .facts
                .computeIfAbsent(operand.name(), name -> new OperandFacts())
                .taken
                .add(file);
          }
        });
  }

  private void findBase(Candidate candidate, int changes) {
    List<BitSet> trials = new ArrayList<>(List.of(placed(candidate, 0, false)));
    if (changes == 0) {
      trials.add(placed(candidate, 1, false));
      trials.add(placed(candidate, 0, true));
      // The disassembler does not mind a vector register in the place of a lane mask.
      candidate.operands.stream()
          .filter(
              operand -> candidate.facts.containsKey(operand.name()) && kind(operand).sgpr() >= 0)
          .reduce((earlier, later) -> later)
          .ifPresent(last -> trials.add(candidate.withSgpr(trials.get(0), last)));
      // Some operands are a constant or one special register.
      candidate.operands.stream()
          .filter(operand -> kind(operand).inline() && kind(operand).vgpr() < 0)
          .findFirst()
          .ifPresent(first -> trials.add(with(trials.get(0), first.bits(), inlineZero)));
    }
    List<UnaryOperator<BitSet>> steps = new ArrayList<>();
    for (Field field : settings(candidate.format)) {
      LongStream.of(values(candidate.format, field))
          .forEach(value -> steps.add(bits -> with(bits, field.bits(), value)));
    }
    // Only instructions whose operand sizes vary need two changes.
    Stream<BitSet> changed =
        changes < 2 || candidate.format.decidesSizes() ? trials.stream() : Stream.empty();
    for (int i = 0; i < changes; i++) {
      changed = changed.flatMap(bits -> steps.stream().map(step -> step.apply(bits)));
    }
    for (BitSet bits : changed.distinct().toList()) {
      questions.roundTrip(
          candidate,
          bits,
          sample -> candidate.base = candidate.base == null ? sample : candidate.base);
    }
  }

  /**
   * Puts a register in each operand, a vector one if it may.
   *
   * @param avoidsSgprs whether a constant takes the place of all scalar sources but the first
   */
  private BitSet placed(Candidate candidate, int skew, boolean avoidsSgprs) {
    BitSet bits = candidate.start;
    boolean hasScalarSource = false;
    for (Field operand : candidate.operands) {
      OperandFacts facts = candidate.facts.get(operand.name());
      if (facts != null && facts.taken.contains(Choice.VGPR)) {
        bits = candidate.withVgpr(bits, operand, skew * candidate.operands.indexOf(operand));
      } else if (facts != null) {
        bits =
            avoidsSgprs && hasScalarSource && kind(operand).inline()
                ? with(bits, operand.bits(), inlineZero)
                : candidate.withSgpr(bits, operand);
        hasScalarSource |= kind(operand).inline();
      }
    }
    return bits;
  }
}
