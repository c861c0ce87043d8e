package dev.wavesmith.reliability;

import dev.wavesmith.CompileException;
import dev.wavesmith.KernelInfo;
import dev.wavesmith.ModuleInfo;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Compiles mutants in a JVM of its own, whose heap the test chooses. The arguments are the first
 * seed, the count, a folder for the mutants that fail, and the modules. Each failure is reported on
 * standard error; the output is the number of mutants that compiled.
 */
final class SpirvMutations {
  private static final int HANG_SECONDS = 60;
  private static final int CHECKED_SHARE = 8;

  private final List<ShaderCompiler> compilers = new ArrayList<>();
  private final List<SpirvMutator> modules = new ArrayList<>();
  private final ExecutorService worker = Executors.newSingleThreadExecutor();
  private final Path failures;
  private boolean hasFailed;

  private SpirvMutations(Path failures, List<String> files) throws IOException {
    this.failures = failures;
    for (String target : List.of("gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200")) {
      ShaderCompiler compiler = ShaderCompiler.forTarget(target);
      compiler.waveSizes().forEach(size -> compilers.add(compiler.withWaveSize(size)));
    }
    for (String file : files) {
      modules.add(new SpirvMutator(Files.readAllBytes(Path.of(file))));
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    SpirvMutations run =
        new SpirvMutations(Path.of(args[2]), List.of(args).subList(3, args.length));
    long first = Long.parseLong(args[0]);
    int compiled = 0;
    for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
      compiled += run.compiles(seed) ? 1 : 0;
    }
    System.out.println(compiled);
    System.exit(run.hasFailed ? 1 : 0);
  }

  private boolean compiles(long seed) throws IOException, InterruptedException {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] mutant = modules.get(random.nextInt(modules.size())).mutant(random);
    ShaderCompiler compiler =
        compilers.get(random.nextInt(compilers.size())).withChecks(seed % CHECKED_SHARE == 0);
    try {
      worker.submit(() -> compile(compiler, mutant, seed)).get(HANG_SECONDS, TimeUnit.SECONDS);
      return true;
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof CompileException)) {
        report(seed, compiler, mutant, e.getCause());
      }
    } catch (TimeoutException e) {
      report(seed, compiler, mutant, e);
      System.exit(1);
    }
    return false;
  }

  private static void compile(ShaderCompiler compiler, byte[] mutant, long seed) {
    switch ((int) (seed % 16)) {
      case 1 -> compiler.statistics(mutant);
      case 2 -> compiler.explain(mutant);
      case 3 -> compiler.nir(mutant);
      case 4 -> ModuleInfo.of(mutant);
      default -> {}
    }
    compiler.compile(mutant).kernels().forEach(KernelInfo::newArguments);
  }

  private void report(long seed, ShaderCompiler compiler, byte[] mutant, Throwable failure)
      throws IOException {
    hasFailed = true;
    Path file = Files.write(Files.createDirectories(failures).resolve(seed + ".spv"), mutant);
    System.err.printf("%s --target %s --wave %s%n", file, compiler.target(), compiler.waveSize());
    failure.printStackTrace();
  }
}
