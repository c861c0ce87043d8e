package dev.wavesmith.dsl.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a definition once for all the targets to which it means the same. A check must {@link
 * View#ask} about all that can differ between targets, and its result holds wherever the answers
 * do. Each target has a view of its own, and they may be on different threads.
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

  /** Subjects are told apart by identity, since comparing two definitions takes long. */
  private record Key(String kind, Object subject) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && subject == that.subject && kind.equals(that.kind);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(subject) ^ kind.hashCode();
    }
  }

  private record Result(Map<Question, @Nullable Object> answers, Object value) {}

  /** The values that some generation defines or overrides. */
  final Set<String> generationNames;

  /** The helpers and constants that some definition has used. */
  final Set<String> used = ConcurrentHashMap.newKeySet();

  private final Map<Key, List<Result>> results = new ConcurrentHashMap<>();

  SharedChecks(Set<String> generationNames) {
    this.generationNames = generationNames;
  }

  /** The checks as one target sees them. */
  final class View {
    /** The names of the definitions that the target's checks have asked about. */
    final Set<String> definitionsRead = new HashSet<>();

    private final Function<Question, @Nullable Object> target;

    /** What the innermost running check has been told. */
    private @Nullable Map<Question, @Nullable Object> answers;

    View(Function<Question, @Nullable Object> target) {
      this.target = target;
    }

    void ask(Topic topic, String name) {
      Question question = new Question(topic, name);
      note(question, target.apply(question));
    }

    private void note(Question question, @Nullable Object answer) {
      if (question.topic() == Topic.DEFINITION) {
        definitionsRead.add(question.name());
      }
      if (answers != null) {
        answers.put(question, answer);
      }
    }

    /** A check that fails runs again for each target, as its message may differ. */
    @SuppressWarnings("unchecked") // One kind of check has one type of result.
    <T> T run(String kind, Object subject, Supplier<T> check) {
      List<Result> known =
          results.computeIfAbsent(new Key(kind, subject), key -> new CopyOnWriteArrayList<>());
      for (Result result : known) {
        if (holds(result)) {
          result.answers().forEach(this::note);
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
        own.forEach(this::note);
      }
    }

    private boolean holds(Result result) {
      for (Map.Entry<Question, @Nullable Object> answer : result.answers().entrySet()) {
        if (!Objects.equals(answer.getValue(), target.apply(answer.getKey()))) {
          return false;
        }
      }
      return true;
    }
  }
}
