package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.claim.Claim;
import dev.wavesmith.generator.audit.claim.NoFormula;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.prove.Outcome;
import dev.wavesmith.generator.audit.prove.Prover;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Proves the rules of a model from its meanings. */
public final class Audit {
  /** An instance with this outcome is left out, unless its definition has no other. */
  static final Outcome NEVER_APPLIES = new Outcome(Verdict.REFUTED, "its condition can never hold");

  private final VerdictStore store;
  private final Prover prover;
  private final String setting;

  Audit(VerdictStore store, boolean isExhaustive) {
    this.store = store;
    prover = new Prover(store, isExhaustive);
    setting = isExhaustive + " " + ownBuild();
  }

  /** An audit that reuses the verdicts kept in a folder, and keeps its own there. */
  public static AuditReport run(Model model, Path folder) throws IOException {
    return new Audit(VerdictStore.in(folder, true), false).report(model, Subject.all(model));
  }

  /** Where verdicts are kept unless the user names a folder. */
  public static Path defaultStore() {
    String cache = System.getenv("XDG_CACHE_HOME");
    return (cache == null || cache.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(cache))
        .resolve("wavesmith");
  }

  /** Another build of this code may make other obligations from the same definitions. */
  private static String ownBuild() {
    Path code =
        Path.of(
            URI.create(Audit.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    try (Stream<Path> files = Files.walk(code)) {
      return code + " " + files.map(Path::toFile).mapToLong(File::lastModified).max().orElse(0);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  AuditReport report(Model model, List<Subject> subjects) {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<CompletableFuture<Outcome>> outcomes =
          subjects.stream()
              .map(subject -> CompletableFuture.supplyAsync(() -> judge(subject), threads))
              .toList();
      return new AuditReport(
          model.hash(),
          findings(subjects, outcomes.stream().map(CompletableFuture::join).toList()));
    } finally {
      threads.shutdownNow();
    }
  }

  Outcome judge(Subject subject) {
    return store.outcome(setting + subject.fingerprint().get(), () -> judgeAnew(subject));
  }

  private Outcome judgeAnew(Subject subject) {
    Claim claim;
    try {
      claim = subject.claim().get();
    } catch (NoFormula missing) {
      return subject.trusted().isEmpty()
          ? new Outcome(
              Verdict.REFUTED, missing.getMessage() + "; give it one, or say why it is 'trusted'")
          : new Outcome(Verdict.TRUSTED, subject.trusted());
    }
    if (!claim.condition().is(1)) {
      Outcome never =
          prover.decide(new Obligation("it never applies", claim.condition(), Term.constant(1, 0)));
      if (never.verdict() == Verdict.PROVED) {
        return NEVER_APPLIES;
      } else if (never.detail().startsWith(Prover.UNDECIDED)) {
        return never;
      }
    }
    Outcome worst = Outcome.PROVED;
    for (Obligation obligation : claim.obligations()) {
      Outcome outcome = prover.decide(obligation);
      if (outcome.verdict() == Verdict.REFUTED) {
        return new Outcome(
            Verdict.REFUTED,
            ("it fails the obligation that " + obligation.what() + "\n" + outcome.detail())
                .strip());
      }
      worst = worst.worse(outcome);
    }
    return worst;
  }

  /** Targets on which an instance has the same outcome share a finding. */
  private static List<Finding> findings(List<Subject> subjects, List<Outcome> outcomes) {
    Set<List<Object>> applying = new HashSet<>();
    for (int i = 0; i < subjects.size(); i++) {
      if (!outcomes.get(i).equals(NEVER_APPLIES)) {
        applying.add(List.of(subjects.get(i).kind(), subjects.get(i).name()));
      }
    }
    Map<Finding, Set<String>> targets = new LinkedHashMap<>();
    for (int i = 0; i < subjects.size(); i++) {
      Subject s = subjects.get(i);
      Outcome outcome = outcomes.get(i);
      if (!outcome.equals(NEVER_APPLIES) || !applying.contains(List.of(s.kind(), s.name()))) {
        targets
            .computeIfAbsent(
                new Finding(
                    s.kind(),
                    s.name(),
                    s.span(),
                    s.instance(),
                    List.of(),
                    outcome.verdict(),
                    outcome.detail()),
                unused -> new LinkedHashSet<>())
            .addAll(s.targets());
      }
    }
    List<Finding> findings = new ArrayList<>();
    targets.forEach(
        (f, ids) ->
            findings.add(
                new Finding(
                    f.kind(),
                    f.rule(),
                    f.span(),
                    f.instance(),
                    List.copyOf(ids),
                    f.verdict(),
                    f.detail())));
    return findings;
  }
}
