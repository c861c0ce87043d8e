package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.Mnemonic;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextLanguage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What LLVM knows of a processor's instructions.
 *
 * @param rows in the order of their formats and opcodes
 * @param unexplained texts that LLVM assembles and no row does, with their code
 * @param unassembled texts from LLVM's disassembler whose mnemonics have no row
 */
public record Probe(List<Mnemonic> rows, List<String> unexplained, List<String> unassembled) {
  /** Each value of so many leading bits is tried, to find formats that the definitions lack. */
  private static final int LEADING_BITS = 14;

  private static final int MOST_DWORDS = 3;

  /**
   * Sweeps every opcode of each format that has a syntax.
   *
   * @param known the targets of the processor that lends its formats, the smaller wave first
   */
  public static Probe run(String program, String processor, List<Target> known) throws IOException {
    Assembly assembly = known.get(0).assembly();
    TextLanguage language = assembly.language();
    List<Questions> byWaveSize = new ArrayList<>();
    for (Target target : known) {
      LlvmMc llvm = llvm(program, processor, target);
      llvm.check();
      byWaveSize.add(new Questions(llvm));
    }
    Questions questions = byWaveSize.get(0);
    int waveSize = known.get(0).waveSize();
    List<TextFormat> formats = language.formatsWithSyntax();
    int inlineZero = language.table("constants").getOrDefault("zero_code", 0L).intValue();
    List<Candidate> decoded = new Sweep(questions, inlineZero).run(formats);
    List<Candidate> candidates = decoded.stream().filter(c -> c.base != null).toList();
    new Variations(language, questions, waveSize, known.size() > 1 ? byWaveSize.get(1) : null)
        .run(candidates);
    Fitting fitting = new Fitting(assembly, waveSize);
    List<Mnemonic> rows =
        fitting.rows(candidates).stream()
            .sorted(
                Comparator.comparingInt(
                        (Mnemonic row) -> formats.indexOf(language.format(row.format())))
                    .thenComparingInt(Mnemonic::opcode))
            .toList();
    List<String> texts = new ArrayList<>();
    decoded.forEach(candidate -> texts.add(candidate.startText));
    for (long bits = 0; bits < 1 << LEADING_BITS; bits++) {
      questions.decode(
          BitSet.valueOf(new long[] {bits << (Integer.SIZE - LEADING_BITS)}),
          MOST_DWORDS,
          texts::add);
    }
    questions.ask();
    Set<String> named = new HashSet<>(language.table("only_decoded").keySet());
    rows.stream()
        .flatMap(row -> language.spell(row).stream())
        .forEach(s -> named.addAll(List.of(s.name(), s.name() + s.body().format().suffix())));
    return new Probe(
        rows,
        fitting.unexplained().stream().map(Probe::describe).toList(),
        texts.stream().filter(text -> named.add(text.split(" ", 2)[0])).toList());
  }

  /** LLVM, set up for a processor that is like a target. */
  public static LlvmMc llvm(String program, String processor, Target like) {
    TextLanguage language = like.assembly().language();
    return new LlvmMc(
        program,
        processor,
        like.waveSize(),
        language.setting("nop"),
        language.setting("halves") != 0);
  }

  private static String describe(Sample sample) {
    return sample.text()
        + sample.code().stream().map("%08x"::formatted).collect(Collectors.joining(" ", " = ", ""));
  }
}
