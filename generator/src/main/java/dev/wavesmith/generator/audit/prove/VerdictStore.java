package dev.wavesmith.generator.audit.prove;

import dev.wavesmith.dsl.Hashes;
import dev.wavesmith.generator.audit.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Outcomes by the hash of their question. Threads that ask the same question share one answer. */
public final class VerdictStore {
  private static final String FILE = "verdicts.tsv";

  /** Ends each line, so that one which was cut short is not believed. */
  private static final String END = ".";

  private final Map<String, CompletableFuture<Outcome>> outcomes = new ConcurrentHashMap<>();
  private final @Nullable Path file;

  private VerdictStore(@Nullable Path file) {
    this.file = file;
  }

  /** A store that lasts for one audit. */
  public static VerdictStore inMemory() {
    return new VerdictStore(null);
  }

  /** A store that adds each outcome to a folder at once, and with {@code reuses} reads it first. */
  public static VerdictStore in(Path folder, boolean reuses) throws IOException {
    Path file = Files.createDirectories(folder).resolve(FILE);
    VerdictStore store = new VerdictStore(file);
    if (reuses && Files.exists(file)) {
      new String(Files.readAllBytes(file), StandardCharsets.UTF_8).lines().forEach(store::recall);
    } else {
      Files.writeString(file, "");
    }
    return store;
  }

  private void recall(String line) {
    String[] fields = line.split("\t", -1);
    for (Verdict verdict : Verdict.values()) {
      if (fields.length == 4 && fields[1].equals(verdict.toString()) && fields[3].equals(END)) {
        outcomes.put(
            fields[0],
            CompletableFuture.completedFuture(
                new Outcome(verdict, fields[2].replace("\\n", "\n"))));
      }
    }
  }

  /** The known outcome of a question, or else a new one. */
  public Outcome outcome(String question, Supplier<Outcome> decide) {
    String key = Hashes.of(question);
    CompletableFuture<Outcome> mine = new CompletableFuture<>();
    CompletableFuture<Outcome> earlier = outcomes.putIfAbsent(key, mine);
    return (earlier != null
            ? earlier
            : mine.completeAsync(() -> keep(key, decide.get()), Runnable::run))
        .join();
  }

  private Outcome keep(String key, Outcome outcome) {
    if (file != null) {
      String line =
          String.join(
              "\t", key, outcome.verdict().toString(), outcome.detail().replace("\n", "\\n"), END);
      try {
        Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return outcome;
  }
}
