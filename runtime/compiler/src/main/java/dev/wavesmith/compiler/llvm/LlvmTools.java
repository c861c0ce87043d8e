package dev.wavesmith.compiler.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.CompileException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs LLVM's optimiser, code generator and linker.
 *
 * @param folder holds the tools; if it is null, they are on the PATH
 */
public record LlvmTools(@Nullable Path folder) {
  private static final String VERSION = "22";
  private static final int QUOTED_LINES = 5;

  /** The code object of a module. */
  public byte[] compile(LlvmModule module) {
    Path opt = find("opt");
    Path llc = find("llc");
    Path linker = find("ld.lld");
    try {
      Path work = Files.createTempDirectory("wavesmith-llvm");
      try {
        Files.writeString(work.resolve("module.ll"), module.textForTools());
        List<String> target = module.targetOptions();
        run(work, opt, target, "-O3", "module.ll", "-o", "module.bc");
        run(work, llc, target, "-O3", "-filetype=obj", "module.bc", "-o", "module.o");
        Path object = work.resolve("module.o");
        Files.write(object, MetadataPatch.apply(Files.readAllBytes(object), module.layouts()));
        run(work, linker, List.of(), "-shared", "--threads=1", "module.o", "-o", "module.hsaco");
        return Files.readAllBytes(work.resolve("module.hsaco"));
      } finally {
        delete(work);
      }
    } catch (IOException e) {
      throw new CompileException("LLVM could not be run: " + e.getMessage());
    }
  }

  /** A name with the version comes first, since the plain one may be that of an older LLVM. */
  private Path find(String tool) {
    List<Path> folders =
        folder != null
            ? List.of(folder)
            : Stream.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    return Stream.of(tool + "-" + VERSION, tool, tool + ".exe")
        .flatMap(name -> folders.stream().map(each -> each.resolve(name).toAbsolutePath()))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () ->
                new CompileException(
                    "the LLVM back end needs '%s' of LLVM %s, which is not %s; install it, or name its folder"
                        .formatted(
                            tool, VERSION, folder == null ? "on the PATH" : "in " + folder)));
  }

  private static void run(Path work, Path tool, List<String> target, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(tool.toString()));
    command.addAll(target);
    command.addAll(List.of(arguments));
    Path log = work.resolve("log");
    Process process =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      if (status != 0) {
        String said = new String(Files.readAllBytes(log), UTF_8);
        throw new CompileException(
            "%s, which must be of LLVM %s, failed with status %d: %s"
                .formatted(
                    tool,
                    VERSION,
                    status,
                    said.lines().limit(QUOTED_LINES).collect(Collectors.joining("\n"))));
      }
    } catch (InterruptedException e) {
      process.destroyForcibly();
      Thread.currentThread().interrupt();
      throw new CompileException("the compile was interrupted while " + tool + " ran");
    }
  }

  private static void delete(Path work) throws IOException {
    try (Stream<Path> files = Files.list(work)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(work);
  }
}
