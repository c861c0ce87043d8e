import dev.wavesmith.ShaderCompiler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times the public API on one thread. Arguments: TARGET OUT_DIR FILE...; started by ./compare. */
class TimeCompile {
  private static final long WARM_UP_NANOS = 20_000_000_000L;
  private static final int REPEAT = 3;

  record Input(String path, byte[] spirv) {}

  public static void main(String[] args) throws Exception {
    var compiler = ShaderCompiler.forTarget(args[0]);
    List<Input> inputs = new ArrayList<>();
    for (int i = 2; i < args.length; i++) {
      byte[] spirv = Files.readAllBytes(Path.of(args[i]));
      try {
        Files.write(Path.of(args[1], (i - 2) + ".elf"), compiler.compile(spirv).elf());
        inputs.add(new Input(args[i], spirv));
      } catch (RuntimeException e) {
        System.err.println(args[i] + ": " + e);
      }
    }
    for (long start = System.nanoTime();
        !inputs.isEmpty() && System.nanoTime() - start < WARM_UP_NANOS; ) {
      for (Input input : inputs) compiler.compile(input.spirv).elf();
    }
    for (Input input : inputs) {
      long best = Long.MAX_VALUE;
      for (int i = 0; i < REPEAT; i++) {
        input.spirv[8]++; // The generator's version: the same shader, never the same bytes.
        long start = System.nanoTime();
        compiler.compile(input.spirv).elf();
        best = Math.min(best, System.nanoTime() - start);
      }
      System.out.println(input.path + "\t" + best / 1e3);
    }
  }
}
