package dev.wavesmith.generator.probe;

import static dev.wavesmith.generator.probe.Candidate.kind;
import static dev.wavesmith.generator.probe.Candidate.with;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.text.FieldBits;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextFormat.Field;
import dev.wavesmith.dsl.text.TextLanguage;
import dev.wavesmith.generator.probe.OperandFacts.Choice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Changes one thing at a time in each candidate's base, and notes what LLVM makes of it. */
final class Variations {
  /** No other number in a text is this inline constant. */
  private static final int CONSTANT = 61;

  private static final Pattern CONSTANT_TEXT = Pattern.compile("(?<= )" + CONSTANT + "\\b");
  private static final int MAX_EXHAUSTED_BITS = 9;

  private final TextLanguage language;
  private final Questions questions;
  private final int waveSize;
  private final @Nullable Questions inWave64;
  private final Set<TextFormat> exhausted = new HashSet<>();
  private final Map<Candidate, String> wave64Texts = new HashMap<>();

  /** {@code inWave64} is there if the processor has both sizes; the rest is asked in wave32. */
  Variations(
      TextLanguage language, Questions questions, int waveSize, @Nullable Questions inWave64) {
    this.language = language;
    this.questions = questions;
    this.waveSize = waveSize;
    this.inWave64 = inWave64;
  }

  void run(List<Candidate> candidates) {
    for (Candidate candidate : candidates) {
      candidate.samples.add(candidate.base());
      candidate.facts.keySet().removeIf(candidate.format::hasType);
      varyModifiers(candidate);
      candidate.operands.forEach(operand -> varyOperand(candidate, operand));
      tryTwoScalars(candidate);
      tryWave64(candidate);
      tryWithoutHalves(candidate);
    }
    questions.ask();
    if (inWave64 != null) {
      inWave64.ask();
    }
    for (Candidate candidate : candidates) {
      candidate.operands.forEach(operand -> findSize(candidate, operand));
    }
  }

  private void tryBits(Candidate candidate, BitSet bits, Consumer<Sample> answer) {
    questions.roundTrip(candidate, bits, answer.andThen(candidate.samples::add));
  }

  /** The first candidate of each format also tries out the notations. */
  private void varyModifiers(Candidate candidate) {
    BitSet base = candidate.base().bits();
    for (Field operand : candidate.operands) {
      // The base lacks the parts of a list that other modifiers bring in.
      base = candidate.format.isList(operand.name()) ? candidate.withVgpr(base, operand, 0) : base;
    }
    List<Field> fields =
        candidate.format.modifiers().stream()
            .filter(field -> field.part().isEmpty() || candidate.facts.containsKey(field.owner()))
            .toList();
    fields.forEach(field -> candidate.varied.put(field.name(), new ArrayList<>()));
    Set<BitSet> trials =
        singleChanges(candidate.format, base, fields, exhausted.add(candidate.format));
    if (candidate.format.decidesSizes()) {
      // A flag may change a size only at some values of another field.
      List<Field> flags = fields.stream().filter(field -> field.bits().size() == 1).toList();
      List<Field> others = fields.stream().filter(field -> field.bits().size() == 3).toList();
      singleChanges(candidate.format, base, flags, false)
          .forEach(bits -> trials.addAll(singleChanges(candidate.format, bits, others, false)));
    }
    BitSet old = candidate.base().bits();
    Consumer<Sample> note =
        sample -> {
          BitSet changed = sample.bits();
          fields.stream()
              .filter(
                  field -> FieldBits.get(changed, field.bits()) != FieldBits.get(old, field.bits()))
              .forEach(
                  field -> Objects.requireNonNull(candidate.varied.get(field.name())).add(sample));
        };
    trials.forEach(bits -> tryBits(candidate, bits, note));
    // Where the result is also a source, LLVM assembles its high half but misprints it.
    questions.encode(
        candidate,
        candidate.base().text().replaceFirst("\\.l\\b", ".h"),
        note.andThen(candidate.samples::add));
  }

  private static Set<BitSet> singleChanges(
      TextFormat format, BitSet base, List<Field> fields, boolean isThorough) {
    Set<BitSet> changes = new LinkedHashSet<>();
    for (Field field : fields) {
      LongStream values =
          isThorough && field.bits().size() <= MAX_EXHAUSTED_BITS
              ? LongStream.range(0, 1L << field.bits().size())
              : LongStream.of(Sweep.values(format, field));
      values.forEach(value -> changes.add(with(base, field.bits(), value)));
    }
    changes.remove(base);
    return changes;
  }

  private void varyOperand(Candidate candidate, Field operand) {
    OperandFacts facts = candidate.facts.get(operand.name());
    if (facts == null) {
      return;
    }
    BitSet base = candidate.base().bits();
    OperandKind kind = kind(operand);
    Map<String, Long> codes = language.table("constants");
    facts.taken.clear();
    if (kind.vgpr() >= 0) {
      boolean hasOne = "va".indexOf(candidate.seen(candidate.base().text(), operand).file()) >= 0;
      tryChoice(
          candidate,
          facts,
          Choice.VGPR,
          hasOne ? base : candidate.withVgpr(base, operand, 0),
          s -> {});
    }
    if (kind.vgpr() >= 0 && language.setting("vgpr_alignment") > 1) {
      tryBits(
          candidate,
          candidate.withVgpr(base, operand, 1),
          sample -> facts.isUnaligned = candidate.seen(sample.text(), operand).dwords() > 1);
    }
    if (kind.sgpr() >= 0) {
      tryChoice(candidate, facts, Choice.SGPR, candidate.withSgpr(base, operand), sample -> {});
    }
    if (kind.literal()) {
      BitSet bits = with(base, operand.bits(), codes.getOrDefault("literal_code", 0L));
      tryChoice(candidate, facts, Choice.LITERAL, bits, sample -> {});
    }
    if (kind.inline()) {
      BitSet bits = with(base, operand.bits(), codes.getOrDefault("zero_code", 0L) + CONSTANT);
      tryChoice(
          candidate,
          facts,
          Choice.INLINE,
          bits,
          sample -> tryConstants(candidate, operand, facts, sample));
    }
  }

  private void tryChoice(
      Candidate candidate, OperandFacts facts, Choice choice, BitSet bits, Consumer<Sample> then) {
    facts.refused.add(choice);
    tryBits(
        candidate,
        bits,
        sample -> {
          facts.refused.remove(choice);
          facts.taken.add(choice);
          then.accept(sample);
        });
  }

  private void tryConstants(Candidate candidate, Field operand, OperandFacts facts, Sample inline) {
    long literal = language.table("constants").getOrDefault("literal_code", 0L);
    for (String constant : OperandFacts.CONSTANTS) {
      questions.encode(
          candidate,
          CONSTANT_TEXT.matcher(inline.text()).replaceFirst(constant),
          sample -> {
            long code = FieldBits.get(sample.bits(), operand.bits());
            if (code == language.table("constants").getOrDefault("zero_code", -1L)
                || (constant.equals(OperandFacts.HALF_TWICE)
                    && facts.inlineConstants.contains(OperandFacts.MINUS_ONE_16))) {
              // LLVM cut the constant down to its low half.
              return;
            }
            boolean isLiteral = code == literal;
            (isLiteral ? facts.literalConstants : facts.inlineConstants).add(constant);
            if (!isLiteral) {
              candidate.samples.add(sample);
            }
          });
    }
  }

  private void tryTwoScalars(Candidate candidate) {
    List<Field> sources =
        candidate.operands.stream()
            .filter(operand -> candidate.facts.containsKey(operand.name()))
            .filter(operand -> kind(operand).sgpr() >= 0 && kind(operand).vgpr() >= 0)
            .toList();
    String base = candidate.base().text();
    if (sources.size() >= 2
        && sources.stream().allMatch(operand -> candidate.seen(base, operand).file() == 'v')
        && language.setting("scalar_sources") >= 2) {
      candidate.hasOneScalarSource = true;
      BitSet first = candidate.withSgpr(candidate.base().bits(), sources.get(0));
      tryBits(
          candidate,
          candidate.withSgpr(first, sources.get(1)),
          sample -> candidate.hasOneScalarSource = false);
    }
  }

  private void tryWithoutHalves(Candidate candidate) {
    String base = candidate.base().text();
    if (language.setting("names_low_halves") == 0 && base.contains(".l")) {
      candidate.facts.values().forEach(facts -> facts.needsHalf = true);
      questions.encode(
          candidate,
          base.replace(".l", ""),
          sample -> candidate.facts.values().forEach(facts -> facts.needsHalf = false));
    }
  }

  private void tryWave64(Candidate candidate) {
    if (inWave64 != null) {
      candidate.isOnlyWave32 = true;
      inWave64.roundTrip(
          candidate,
          candidate.base().bits(),
          sample -> {
            candidate.isOnlyWave32 = false;
            wave64Texts.put(candidate, sample.text());
          });
    }
  }

  /** A size that varies is the first extent that gives all that was seen. */
  private void findSize(Candidate candidate, Field operand) {
    OperandFacts facts = candidate.facts.get(operand.name());
    if (facts == null) {
      return;
    }
    record Size(BitSet bits, int waveSize, int dwords) {}
    List<Size> sizes = new ArrayList<>();
    for (Sample sample : candidate.samples) {
      Candidate.Seen seen = candidate.seen(sample.text(), operand);
      if (seen.dwords() > 0 && sample.text().startsWith(candidate.mnemonic())) {
        facts.isHalf |= seen.isHalf();
        facts.isAccumulator |=
            seen.file() == 'a' && !candidate.format.fields().containsKey(operand.name() + ".acc");
        sizes.add(new Size(sample.bits(), waveSize, seen.dwords()));
      }
    }
    int inWave64 = candidate.seen(wave64Texts.getOrDefault(candidate, ""), operand).dwords();
    if (inWave64 > 0) {
      sizes.add(new Size(candidate.base().bits(), 64, inWave64));
    }
    facts.dwords = sizes.isEmpty() ? 1 : sizes.get(0).dwords();
    facts.isWhole =
        !facts.isHalf && facts.taken.contains(Choice.VGPR) && candidate.format.mayNameHalf(operand);
    if (sizes.stream().anyMatch(size -> size.dwords() != facts.dwords)) {
      facts.extent =
          language.extentNames().stream()
              .filter(
                  name ->
                      sizes.stream()
                          .allMatch(
                              s ->
                                  candidate.format.extent(name, s.bits(), s.waveSize())
                                      == s.dwords()))
              .findFirst()
              .orElse("");
    }
  }
}
