package dev.wavesmith.conformance.piglit;

import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds sources with clang and libclc into a folder, and keeps the objects that are there.
 *
 * @param correctsLibrary whether {@code work-items.h} stands in for three functions of libclc
 */
record Clang(Path folder, String processor, int waveSize, boolean correctsLibrary)
    implements Tally.Builder {
  private static final Path LIBRARY = Path.of("/usr/lib/clc/amdgcn-amd-amdhsa.bc");

  /** The source does not build. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message);
    }
  }

  @Override
  public byte[] build(Source source) throws IOException, Refusal {
    if (!Files.exists(LIBRARY)) {
      throw new IOException(LIBRARY + " is missing; install Debian's libclc-22");
    }
    Path object = Files.createDirectories(folder).resolve(source.name() + ".co");
    if (!Files.exists(object)) {
      Path messages = folder.resolve("messages");
      Process clang =
          new ProcessBuilder(command(source, object))
              .redirectErrorStream(true)
              .redirectOutput(messages.toFile())
              .start();
      if (clang.onExit().join().exitValue() != 0) {
        throw new Refusal(Files.readString(messages));
      }
    }
    return Files.readAllBytes(object);
  }

  private List<String> command(Source source, Path object) {
    List<String> command = new ArrayList<>(List.of("clang-22", "-x", "cl", "-O2", "-w"));
    command.add("-Wno-incompatible-pointer-types");
    command.addAll(List.of("-target", "amdgcn-amd-amdhsa", "-mcpu=" + processor, "-nogpulib"));
    command.add(waveSize == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64");
    command.addAll(List.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBRARY.toString()));
    if (correctsLibrary) {
      Path header = Environment.root().resolve("tests/piglit/work-items.h");
      command.addAll(List.of("-include", header.toAbsolutePath().toString()));
    }
    command.addAll(source.options());
    command.addAll(List.of(source.path().toString(), "-o", object.toString()));
    return command;
  }
}
