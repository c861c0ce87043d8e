package example;

import dev.wavesmith.CodeObject;
import dev.wavesmith.CompileException;
import dev.wavesmith.KernelInfo;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiles a module, and says how to launch it: {@code Compile TARGET IN.spv OUT.hsaco}. */
public final class Compile {
  private Compile() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 3) {
      System.err.println("usage: Compile TARGET IN.spv OUT.hsaco");
      System.exit(2);
    }
    try {
      CodeObject object =
          ShaderCompiler.forTarget(args[0]).compile(Files.readAllBytes(Path.of(args[1])));
      Files.write(Path.of(args[2]), object.elf());
      for (KernelInfo kernel : object.kernels()) {
        System.out.printf(
            "%s: workgroups of %s, %d bytes of arguments%n",
            kernel.name(), kernel.workgroupSize(), kernel.argumentBytes());
        kernel.bindings().forEach(binding -> System.out.println("  " + binding));
      }
    } catch (CompileException e) {
      System.err.println(args[1] + ": " + e.getMessage());
      System.exit(1);
    }
  }
}
