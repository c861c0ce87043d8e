import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.OpenClTranslator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Times OpenCL modules with Wavesmith and with LLVM 22. Arguments: TARGET FILE.cl...; run it with
 * wavesmith.jar on the class path. It needs clang-15, llvm-spirv-15, clang-22 and libclc-22.
 */
class KernelSpeed {
  private static final long WARM_UP_NANOS = 20_000_000_000L;
  private static final int REPEAT = 3;
  private static final String LIBRARY = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

  record Module(String name, byte[] spirv, long llvmNanos) {}

  record Ratio(String name, double speed) {}

  public static void main(String[] args) throws Exception {
    String target = args[0];
    var compiler = ShaderCompiler.forTarget(target);
    var translator = OpenClTranslator.onPath();
    Path empty = Files.createTempFile("empty", ".cl");
    empty.toFile().deleteOnExit();
    long start = Math.min(llvmNanos(target, empty), llvmNanos(target, empty));
    List<Module> modules = new ArrayList<>();
    for (int i = 1; i < args.length; i++) {
      Path source = Path.of(args[i]);
      try {
        byte[] spirv = translator.toSpirv(args[i], Files.readString(source, StandardCharsets.ISO_8859_1));
        compiler.compile(spirv);
        modules.add(new Module(source.getFileName().toString(), spirv, llvmNanos(target, source) - start));
      } catch (CompileException | IOException e) {
        System.err.println("left out: " + source + ": " + e.getMessage().lines().findFirst().orElse(""));
      }
    }
    for (long begun = System.nanoTime(); System.nanoTime() - begun < WARM_UP_NANOS; ) {
      modules.forEach(module -> compiler.compile(module.spirv).elf());
    }
    List<Ratio> ratios = new ArrayList<>();
    for (Module module : modules) {
      long best = Long.MAX_VALUE;
      for (int i = 0; i < REPEAT; i++) {
        long begun = System.nanoTime();
        compiler.compile(module.spirv).elf();
        best = Math.min(best, System.nanoTime() - begun);
      }
      // Noise can make LLVM's time for a tiny module less than that for none.
      ratios.add(new Ratio(module.name, Math.max(1, (double) module.llvmNanos / best)));
    }
    ratios.sort(Comparator.comparingDouble(Ratio::speed));
    ratios.stream().limit(5).forEach(ratio -> System.out.printf("%.1f\t%s%n", ratio.speed, ratio.name));
    double mean = Math.exp(ratios.stream().mapToDouble(ratio -> Math.log(ratio.speed)).average().orElseThrow());
    System.out.printf("speed %.1f on %d modules; LLVM starts in %.1f ms%n", mean, ratios.size(), start / 1e6);
  }

  /** From bitcode that is as optimised as our SPIR-V, with libclc linked in, to an object. */
  private static long llvmNanos(String target, Path source) throws Exception {
    String bitcode = Files.createTempFile("kernel", ".bc").toString();
    try {
      clang(target, "-x", "cl", "-cl-std=CL1.2", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBRARY, "-emit-llvm", source.toString(), "-o", bitcode);
      long best = Long.MAX_VALUE;
      for (int i = 0; i < REPEAT; i++) {
        long begun = System.nanoTime();
        clang(target, bitcode, "-o", "/dev/null");
        best = Math.min(best, System.nanoTime() - begun);
      }
      return best;
    } finally {
      Files.deleteIfExists(Path.of(bitcode));
    }
  }

  private static void clang(String target, String... more) throws Exception {
    List<String> command = new ArrayList<>(List.of("clang-22", "-c", "-O2", "-w", "-nogpulib", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + target));
    command.addAll(List.of(more));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("clang-22: " + output);
    }
  }
}
