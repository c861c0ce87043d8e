package dev.wavesmith.dsl.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a definition once for all the targets to which it means the same. A check must learn all
 * that can differ between targets by {@link #ask}, and its result holds wherever the answers do.
 */
final class SharedChecks {
  /** What can differ between targets. */
  enum Topic {
    IS_TARGET,
    WAVE_SIZE,
    FEATURE,
    DEFINITION,
    INSTRUCTION
  }

  /** The name is empty where the topic says it all. */
  record Question(Topic topic, String name) {}

  private record Result(Map<Question, @Nullable Object> answers, @Nullable Object value) {}

  /** The values that some generation defines or overrides. */
  final Set<String> generationNames;

  /** The helpers and constants that some definition has used. */
  final Set<String> used = new HashSet<>();

  /** By the kind of check, and then by its subject. */
  private final Map<String, IdentityHashMap<Object, List<Result>>> results = new HashMap<>();

  /** What the innermost running check has been told. */
  private @Nullable Map<Question, @Nullable Object> answers;

  SharedChecks(Set<String> generationNames) {
    this.generationNames = generationNames;
  }

  void ask(Question question, Function<Question, @Nullable Object> target) {
    if (answers != null && !answers.containsKey(question)) {
      answers.put(question, target.apply(question));
    }
  }

  /** The result of a check for a target. One that fails runs again, as its message may differ. */
  @SuppressWarnings("unchecked") // One kind of check has one type of result.
  <T extends @Nullable Object> T run(
      String kind, Object subject, Function<Question, @Nullable Object> target, Supplier<T> check) {
    List<Result> known =
        results
            .computeIfAbsent(kind, unused -> new IdentityHashMap<>())
            .computeIfAbsent(subject, unused -> new ArrayList<>(1));
    for (Result result : known) {
      if (holds(result, target)) {
        passOn(result.answers());
        return (T) result.value();
      }
    }
    Map<Question, @Nullable Object> outer = answers;
    Map<Question, @Nullable Object> own = new HashMap<>();
    answers = own;
    try {
      T value = check.get();
      known.add(new Result(own, value));
      return value;
    } finally {
      answers = outer;
      passOn(own);
    }
  }

  private void passOn(Map<Question, @Nullable Object> inner) {
    if (answers != null) {
      answers.putAll(inner);
    }
  }

  private static boolean holds(Result result, Function<Question, @Nullable Object> target) {
    for (Map.Entry<Question, @Nullable Object> answer : result.answers().entrySet()) {
      if (!Objects.equals(answer.getValue(), target.apply(answer.getKey()))) {
        return false;
      }
    }
    return true;
  }
}
