package dev.wavesmith.reliability;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Tries seeded mutants in a JVM of their own, with a small heap. */
final class Campaign {
  private static final int HANG_SECONDS = 60;
  private static final int SHOWN_FRAMES = 8;
  private static final int SHORT_RUN = 20_000;

  /** Set where the mutants may start from what LLVM's tools make. */
  private static final String HAS_TOOLS = "wavesmith.hasTools";

  /** A file, since glslang writes to standard output about some broken shaders. */
  private static final String ACCEPTED = "accepted";

  private Campaign() {}

  static boolean hasTools() {
    return Boolean.getBoolean(HAS_TOOLS);
  }

  /** Fails unless each mutant works or is clearly refused, and unless both happen often. */
  static void check(Class<? extends Mutations> kind, long firstSeed, int count, boolean hasTools)
      throws IOException {
    Path folder =
        Files.createDirectories(
            Environment.root().resolve("target/mutants").resolve(kind.getSimpleName()));
    Programs.Result result =
        Programs.run(
            folder,
            List.of(
                Programs.JAVA,
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (count < SHORT_RUN ? 1 : 4),
                "-XX:-OmitStackTraceInFastThrow",
                "-Dwavesmith.root=" + Environment.root().toAbsolutePath(),
                "-D" + HAS_TOOLS + "=" + hasTools,
                "-cp",
                System.getProperty("java.class.path"),
                Campaign.class.getName(),
                kind.getName(),
                Long.toString(firstSeed),
                Integer.toString(count)));

    assertWithMessage("see %s\n%s", folder, result.errors()).that(result.status()).isEqualTo(0);
    int accepted = Integer.parseInt(Files.readString(folder.resolve(ACCEPTED)));
    System.out.printf("%s: %d of %d accepted%n", kind.getSimpleName(), accepted, count);
    assertWithMessage("the rarer of accepted and refused")
        .that(Math.min(accepted, count - accepted))
        .isAtLeast(count / 50);
  }

  /** Saves in the current folder how many were accepted, and each one that fails. */
  public static void main(String[] arguments) throws Exception {
    Mutations kind =
        Class.forName(arguments[0])
            .asSubclass(Mutations.class)
            .getDeclaredConstructor()
            .newInstance();
    ExecutorService worker = Executors.newSingleThreadExecutor();
    long first = Long.parseLong(arguments[1]);
    int accepted = 0;
    int failed = 0;
    for (long seed = first; seed < first + Long.parseLong(arguments[2]); seed++) {
      Mutations.Mutant mutant = kind.mutant(new SplittableRandom(seed));
      try {
        if (worker.submit(named(seed, mutant)).get(HANG_SECONDS, TimeUnit.SECONDS)) {
          accepted++;
        }
      } catch (ExecutionException e) {
        report(seed, mutant, e.getCause());
        failed++;
      } catch (TimeoutException e) {
        report(seed, mutant, e);
        System.exit(1);
      }
    }
    Files.writeString(Path.of(ACCEPTED), Integer.toString(accepted));
    System.exit(failed == 0 ? 0 : 1);
  }

  /** The report of a crash in native code has the name of the thread. */
  private static Callable<Boolean> named(long seed, Mutations.Mutant mutant) {
    return () -> {
      Thread.currentThread().setName("seed " + seed);
      return mutant.isAccepted().getAsBoolean();
    };
  }

  private static void report(long seed, Mutations.Mutant mutant, Throwable failure)
      throws IOException {
    System.err.println(
        Files.write(Path.of(seed + "-" + mutant.name()), mutant.bytes()) + ": " + failure);
    List.of(failure.getStackTrace()).stream()
        .limit(SHOWN_FRAMES)
        .forEach(frame -> System.err.println("  at " + frame));
  }
}
