import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Times a warm batch on one thread and on two, which share one compiler. Arguments: TARGET FILE...
 * Prints JSON, with the best of each in milliseconds.
 */
class Batch {
  private static final long WARM_UP_NANOS = 40_000_000_000L;
  private static final int ROUNDS = 10;

  public static void main(String[] args) throws IOException, InterruptedException {
    ShaderCompiler compiler = ShaderCompiler.forTarget(args[0]);
    List<byte[]> modules = new ArrayList<>();
    for (int i = 1; i < args.length; i++) {
      modules.add(Files.readAllBytes(Path.of(args[i])));
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      milliseconds(compiler, modules, 1);
    }
    double one = Double.MAX_VALUE;
    double two = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      one = Math.min(one, milliseconds(compiler, modules, 1));
      two = Math.min(two, milliseconds(compiler, modules, 2));
    }
    System.out.printf("{\"one_thread\": %.0f, \"two_threads\": %.0f, \"gain\": %.2f}%n", one, two, one / two);
  }

  private static double milliseconds(ShaderCompiler compiler, List<byte[]> modules, int threadCount)
      throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          for (int i = next.getAndIncrement(); i < modules.size(); i = next.getAndIncrement()) {
            compiler.compile(modules.get(i)).elf();
          }
        };
    List<Thread> others = Stream.generate(() -> new Thread(work)).limit(threadCount - 1).toList();
    long start = System.nanoTime();
    others.forEach(Thread::start);
    work.run();
    for (Thread other : others) {
      other.join();
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
