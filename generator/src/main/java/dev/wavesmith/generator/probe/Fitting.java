package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.Mnemonic;
import dev.wavesmith.dsl.text.Shape;
import dev.wavesmith.dsl.text.Spelling;
import dev.wavesmith.dsl.text.TextFormat.Field;
import dev.wavesmith.dsl.text.TextLanguage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns candidates into rows: as few as make Wavesmith's assembler agree with all the samples. */
final class Fitting {
  /** A candidate with its shape, and the samples of its mnemonic that this explains. */
  private record Fit(Candidate candidate, Spelling spelling, Set<Sample> explained) {}

  /** A row in the making. */
  private static final class Row {
    final List<Fit> fits = new ArrayList<>();
    final List<String> variants = new ArrayList<>();

    Row(Fit home) {
      fits.add(home);
    }

    Candidate home() {
      return fits.get(0).candidate();
    }
  }

  private final TextLanguage language;
  private final Trials trials;

  /** The operands without a field that each candidate has. */
  private final Map<Candidate, Set<String>> implied = new HashMap<>();

  private final Map<String, List<Fit>> chosen = new LinkedHashMap<>();
  private final Set<Candidate> absorbed = new HashSet<>();
  private final List<Sample> unexplained = new ArrayList<>();

  Fitting(Assembly assembly, int waveSize) {
    language = assembly.language();
    trials = new Trials(assembly, waveSize);
  }

  List<Mnemonic> rows(List<Candidate> candidates) {
    candidates.forEach(this::findModifiers);
    trials.run();
    Map<String, List<Candidate>> byName =
        candidates.stream()
            .collect(
                Collectors.groupingBy(
                    Candidate::mnemonic, LinkedHashMap::new, Collectors.toList()));
    Map<String, Set<Sample>> samples = new HashMap<>();
    byName.forEach(
        (name, own) -> {
          Set<Sample> all = new LinkedHashSet<>();
          own.forEach(candidate -> all.addAll(candidate.samples));
          // A modifier may also turn one mnemonic into another.
          all.removeIf(sample -> !own.stream().anyMatch(c -> isSpelledLike(sample, c)));
          samples.put(name, all);
          chosen.put(name, new ArrayList<>());
          own.stream().filter(implied::containsKey).forEach(candidate -> fit(candidate, all));
        });
    trials.run();
    chosen.replaceAll((name, fits) -> cover(fits, samples.getOrDefault(name, Set.of())));
    return merged();
  }

  private static boolean isSpelledLike(Sample sample, Candidate candidate) {
    return sample.text().split(" ", 2)[0].equals(candidate.startText.split(" ", 2)[0]);
  }

  /** What LLVM assembles, and no row explains; one sample for each spelling of a mnemonic. */
  List<Sample> unexplained() {
    return unexplained;
  }

  private Spelling spell(Candidate candidate, Shape shape) {
    return language
        .spell(new Mnemonic(candidate.mnemonic(), candidate.format.name(), candidate.opcode, shape))
        .get(0);
  }

  /** Operands without a field cannot be varied, so each set of them is tried on the base. */
  private void findModifiers(Candidate candidate) {
    List<String> possible =
        candidate.format.operands().stream()
            .filter(operand -> operand.kind() == null && !candidate.format.hasType(operand.name()))
            .map(Field::name)
            .toList();
    for (int subset = 0; subset < 1 << possible.size(); subset++) {
      int members = subset;
      Set<String> names =
          possible.stream()
              .filter(n -> (members >> possible.indexOf(n) & 1) != 0)
              .collect(Collectors.toSet());
      trials.add(
          spell(candidate, Shapes.open(candidate, names)),
          explains -> {
            if (explains.test(candidate.base()) && implied.putIfAbsent(candidate, names) == null) {
              candidate.varied.forEach(
                  (modifier, samples) -> {
                    if (samples.stream().anyMatch(explains)) {
                      candidate.freeModifiers.add(modifier);
                    }
                  });
              candidate.facts.forEach(
                  (operand, facts) ->
                      facts.hasFloatModifiers = candidate.freeModifiers.contains(operand + ".neg"));
            }
          });
    }
  }

  private Shape shape(List<Candidate> encodings, List<String> variants) {
    Candidate home = encodings.get(0);
    return Shapes.of(
        encodings.stream().filter(other -> other.equals(home) || !other.hasList()).toList(),
        implied.getOrDefault(home, Set.of()),
        variants);
  }

  private void fit(Candidate candidate, Set<Sample> samples) {
    Spelling spelling = spell(candidate, shape(List.of(candidate), List.of()));
    trials.add(
        spelling,
        explains ->
            chosen
                .getOrDefault(candidate.mnemonic(), new ArrayList<>())
                .add(
                    new Fit(
                        candidate,
                        spelling,
                        samples.stream().filter(explains).collect(Collectors.toSet()))));
  }

  /** Takes the fit that explains the most of what is left; of equal ones, the first. */
  private List<Fit> cover(List<Fit> fits, Set<Sample> samples) {
    Set<Sample> left = new LinkedHashSet<>(samples);
    Set<Fit> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int before = -1; before != left.size(); ) {
      before = left.size();
      fits.stream()
          .max(
              Comparator.comparingLong(
                  fit -> fit.explained().stream().filter(left::contains).count()))
          .filter(best -> left.removeAll(best.explained()))
          .ifPresent(taken::add);
    }
    Set<String> reported = new HashSet<>();
    left.stream()
        .filter(sample -> reported.add(sample.text().split(" ", 2)[0]))
        .forEach(unexplained::add);
    return fits.stream().filter(taken::contains).toList();
  }

  /** Each round offers every row one more variant of its format. */
  private List<Mnemonic> merged() {
    List<Row> rows = new ArrayList<>();
    // The earlier fits of a mnemonic choose first.
    for (int rank = 0, most = chosen.values().stream().mapToInt(List::size).max().orElse(0);
        rank < most;
        rank++) {
      List<Row> ranked = new ArrayList<>();
      for (List<Fit> fits : chosen.values()) {
        if (rank < fits.size() && !absorbed.contains(fits.get(rank).candidate())) {
          ranked.add(new Row(fits.get(rank)));
        }
      }
      int rounds =
          ranked.stream()
              .mapToInt(row -> language.variants(row.home().format).size())
              .max()
              .orElse(0);
      for (int round = 0; round < rounds; round++) {
        for (Row row : ranked) {
          language.variants(row.home().format).stream()
              .skip(round)
              .findFirst()
              .ifPresent(variant -> offer(row, variant));
        }
        trials.run();
      }
      rows.addAll(ranked);
    }
    return rows.stream().map(row -> mnemonic(row.fits, row.variants)).toList();
  }

  private Mnemonic mnemonic(List<Fit> fits, List<String> variants) {
    Candidate home = fits.get(0).candidate();
    return new Mnemonic(
        home.mnemonic(),
        home.format.name(),
        home.opcode,
        shape(fits.stream().map(Fit::candidate).toList(), variants));
  }

  /** The row takes the variant if its spellings then do just what the separate fits did. */
  private void offer(Row row, Item.Variant variant) {
    List<String> variants =
        Stream.concat(row.variants.stream(), Stream.of(variant.name().text())).toList();
    List<Fit> fits = new ArrayList<>(row.fits);
    language
        .formats(variant, mnemonic(row.fits, row.variants).shape())
        .forEach(
            (format, offset) ->
                chosen.getOrDefault(row.home().mnemonic(), List.of()).stream()
                    .filter(fit -> fit.candidate().format.equals(format))
                    .filter(fit -> fit.candidate().opcode == row.home().opcode + offset)
                    .filter(fit -> !absorbed.contains(fit.candidate()))
                    .forEach(fits::add));
    List<Spelling> spellings = language.spell(mnemonic(fits, variants));
    if (spellings.size() != fits.size() || fits.size() == row.fits.size()) {
      return;
    }
    int[] agreeing = {0};
    for (int i = 0; i < fits.size(); i++) {
      Fit fit = fits.get(i);
      Spelling spelling = spellings.get(i);
      trials.add(
          spelling,
          explains -> {
            // A modifier that gives a list a length of another format only seems to be fixed.
            if ((fit.candidate().hasList()
                    || Arrays.equals(spelling.fixedMask(), fit.spelling().fixedMask()))
                && spelling.body().onlyWaveSize() == fit.spelling().body().onlyWaveSize()
                && fit.explained().stream().allMatch(explains)
                && ++agreeing[0] == fits.size()) {
              fits.subList(row.fits.size(), fits.size())
                  .forEach(
                      added -> {
                        absorbed.add(added.candidate());
                        row.fits.add(added);
                      });
              row.variants.add(variant.name().text());
            }
          });
    }
  }
}
