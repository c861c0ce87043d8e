package dev.wavesmith.cli;

import dev.wavesmith.cli.InputFiles.Found;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;
import org.apache.commons.cli.Option;

/** Works through files on several threads, and reports on them in the order they were given. */
final class Batch {
  static final Option JOBS =
      Option.builder("j")
          .longOpt("jobs")
          .hasArg()
          .argName("N")
          .desc("Files to work on at once (default: one a core).")
          .get();

  /** The work on one file. */
  interface Task<T> {
    T run(Found input) throws IOException;
  }

  /** Takes what came of a file, on the thread that runs the batch, and gives an exit status. */
  interface Reporter<T> {
    int report(Path input, T result);
  }

  final List<Found> inputs = new ArrayList<>();

  private final Streams streams;
  private final int jobs;
  private int status = ExitStatus.DONE;

  /** The operands are files, and folders that stand for their files with some extensions. */
  Batch(Request request, Streams streams, List<String> extensions) {
    this.streams = streams;
    jobs =
        Objects.requireNonNullElse(
            request.integer(JOBS), Runtime.getRuntime().availableProcessors());
    if (jobs < 1) {
      throw new UsageException("--jobs must be at least 1");
    }
    for (Path operand : request.inputs(Integer.MAX_VALUE)) {
      if (operand.equals(Streams.STANDARD) || !Files.isDirectory(operand)) {
        inputs.add(new Found(operand, Objects.requireNonNull(operand.getFileName())));
        continue;
      }
      try {
        inputs.addAll(InputFiles.in(operand, extensions));
      } catch (IOException e) {
        status = streams.report(operand, Failure.of(e));
      }
    }
  }

  /** Names the files that fail on standard error. */
  <T> int run(Task<T> task, Reporter<T> done) throws InterruptedException {
    return run(task, done, streams::report);
  }

  /** Gives the highest exit status. */
  <T> int run(Task<T> task, Reporter<T> done, Reporter<Failure> failed)
      throws InterruptedException {
    if (inputs.size() <= 1) {
      return inputs.isEmpty()
          ? status
          : Math.max(status, attempt(inputs.get(0), task, done, failed).getAsInt());
    }
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(jobs, inputs.size()));
    try {
      Deque<Future<IntSupplier>> reports = new ArrayDeque<>();
      for (Found input : inputs) {
        reports.add(threads.submit(() -> attempt(input, task, done, failed)));
      }
      while (!reports.isEmpty()) {
        status = Math.max(status, await(reports).getAsInt());
      }
      return status;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** Does the work, and leaves the report for later. */
  private static <T> IntSupplier attempt(
      Found input, Task<T> task, Reporter<T> done, Reporter<Failure> failed) {
    try {
      T result = task.run(input);
      return () -> done.report(input.path(), result);
    } catch (IOException | RuntimeException | Error e) {
      return () -> failed.report(input.path(), Failure.of(e));
    }
  }

  /** A terminal shows the progress while there is nothing to report. */
  private IntSupplier await(Deque<Future<IntSupplier>> reports)
      throws InterruptedException, ExecutionException {
    String progress = (inputs.size() - reports.size()) + " of " + inputs.size() + " files";
    Future<IntSupplier> next = reports.remove();
    if (streams.hasTerminal()) {
      streams.err().print(progress);
    }
    IntSupplier report = next.get();
    if (streams.hasTerminal()) {
      streams.err().print("\r" + " ".repeat(progress.length()) + "\r");
    }
    return report;
  }
}
