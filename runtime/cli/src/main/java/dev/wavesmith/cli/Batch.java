package dev.wavesmith.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Works through files on several threads, and reports on them in the order they were given. */
final class Batch {
  /** The work on one file. */
  interface Task<T> {
    T run(Path input) throws IOException;
  }

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = {"-j", "--jobs"},
      paramLabel = "N",
      description = "Files to work on at once (default: one a processor core).")
  private int jobs = Runtime.getRuntime().availableProcessors();

  /** Both reporters run on the calling thread, and give an exit status. */
  <T> int run(
      List<Path> inputs,
      Task<T> task,
      ToIntBiFunction<Path, T> done,
      ToIntBiFunction<Path, Failure> failed)
      throws InterruptedException {
    if (jobs < 1) {
      throw new ParameterException(
          Objects.requireNonNull(command).commandLine(), "--jobs must be at least 1");
    }
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(jobs, inputs.size()));
    try {
      Deque<Future<T>> results = new ArrayDeque<>();
      inputs.forEach(input -> results.add(threads.submit(() -> task.run(input))));
      int status = ExitStatus.DONE;
      for (Path input : inputs) {
        try {
          status = Math.max(status, done.applyAsInt(input, results.remove().get()));
        } catch (ExecutionException e) {
          status =
              Math.max(
                  status,
                  failed.applyAsInt(
                      input, Failure.of(Objects.requireNonNullElse(e.getCause(), e))));
        }
      }
      return status;
    } finally {
      threads.shutdownNow();
    }
  }
}
