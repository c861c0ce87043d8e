package dev.wavesmith.reliability;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Compiles a module so many times, in a JVM of its own, with new options and some failures. Prints
 * by how many bytes the live heap grew after the first tenth.
 */
final class ManyCompiles {
  private ManyCompiles() {}

  public static void main(String[] args) throws IOException {
    byte[] module = Files.readAllBytes(Path.of(args[0]));
    byte[] cut = Arrays.copyOf(module, module.length - Integer.BYTES);
    int count = Integer.parseInt(args[1]);
    ShaderCompiler compiler = ShaderCompiler.forTarget("gfx1100");
    long early = 0;
    for (int round = 0; round < count; round++) {
      compiler.withSpecialization(0, round).compile(module);
      if (round % 100 == 0) {
        ShaderCompiler.forTarget("gfx900").statistics(module);
        assertThrows(CompileException.class, () -> compiler.compile(cut));
      }
      early = round == count / 10 ? liveBytes() : early;
    }
    System.out.println(liveBytes() - early);
    // This keeps the compiler and its storage alive until they have been measured.
    compiler.compile(module);
  }

  private static long liveBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
