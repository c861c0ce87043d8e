package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.lwjgl.util.shaderc.Shaderc;

/**
 * Runs the usual commands in a scratch folder. The launcher has the JVM archive the classes that
 * this loads, which later runs then map instead of loading them.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Files.writeString(folder.resolve("a.comp"), Help.resource("rehearsal.comp"));
    String first = " --target " + ShaderCompiler.targets().get(0);
    List<String> commands =
        new ArrayList<>(
            List.of(
                "compile @a.comp --emit spirv -o @a.spv" + first,
                "compile @a.spv --spec 0=2 --reflect -o @a.hsaco" + first,
                "compile @a.spv --emit asm -o @a.s" + first,
                "asm @a.s -o @a.bin" + first,
                "stats @a.spv @a.spv --jobs 2" + first));
    for (String target : ShaderCompiler.targets()) {
      for (int waveSize : ShaderCompiler.forTarget(target).waveSizes()) {
        commands.add("compile @a.spv --out-dir @ --target " + target + " --wave " + waveSize);
      }
    }
    int status = ExitStatus.DONE;
    for (String command : commands) {
      String[] words = command.split(" ", -1);
      Arrays.setAll(words, i -> words[i].replace("@", folder + File.separator));
      status = Math.max(status, Main.run(Streams.ofProcess(), words));
    }
    // Given this copy, LWJGL need not inflate the library at each start to compare it with its own.
    Path library = Path.of(Objects.requireNonNull(Shaderc.getLibrary().getPath()));
    boolean canLoad =
        Files.copy(library, folder.resolve("shaderc")).toFile().setExecutable(true, false);
    System.exit(canLoad ? status : ExitStatus.INTERNAL_ERROR);
  }
}
