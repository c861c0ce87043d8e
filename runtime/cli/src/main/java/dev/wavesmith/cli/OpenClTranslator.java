package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates OpenCL C with clang and the LLVM SPIR-V translator, which must be of one version. */
public final class OpenClTranslator {
  private static final Pattern TRANSLATOR = Pattern.compile("llvm-spirv(-\\d+)?");
  private static final Pattern VERSION = Pattern.compile("version (\\d+)");

  /** The translator needs typed pointers up to this version, whose clang must be told so. */
  private static final int LAST_TYPED = 15;

  private static @Nullable OpenClTranslator onPath;

  private final Path clang;
  private final Path translator;
  private final int version;

  private OpenClTranslator(Path clang, Path translator, int version) {
    this.clang = clang;
    this.translator = translator;
    this.version = version;
  }

  /** The newest pair in some folders, which are given as in {@code PATH}. */
  public static OpenClTranslator in(String path) throws IOException {
    List<OpenClTranslator> pairs = new ArrayList<>();
    for (String folder : path.split(File.pathSeparator, -1)) {
      for (File file : Objects.requireNonNullElse(new File(folder).listFiles(), new File[0])) {
        Matcher name = TRANSLATOR.matcher(file.getName());
        if (name.matches()) {
          Path clang =
              file.toPath().resolveSibling("clang" + Objects.requireNonNullElse(name.group(1), ""));
          Matcher version =
              VERSION.matcher(
                  Files.isExecutable(clang) ? run(List.of(clang.toString(), "--version"), "") : "");
          if (version.find()) {
            pairs.add(
                new OpenClTranslator(clang, file.toPath(), Integer.parseInt(version.group(1))));
          }
        }
      }
    }
    return pairs.stream()
        .max(Comparator.comparingInt(pair -> pair.version))
        .orElseThrow(
            () ->
                new UnsupportedFeatureException(
                    "OpenCL C needs clang and llvm-spirv of one version on the PATH; install, for example, Debian's clang-15 and llvm-spirv-15"));
  }

  /** The search runs each clang, so a process makes it once. */
  public static synchronized OpenClTranslator onPath() throws IOException {
    if (onPath == null) {
      onPath = in(Objects.requireNonNullElse(System.getenv("PATH"), ""));
    }
    return onPath;
  }

  /** Includes are looked for beside {@code name}. The translator cannot take all optimised code. */
  public byte[] toSpirv(String name, String text) throws IOException {
    return toSpirv(name, text, Preprocessing.NONE);
  }

  byte[] toSpirv(String name, String text, Preprocessing preprocessing) throws IOException {
    List<String> options = new ArrayList<>();
    options.add(
        "-working-directory="
            + Objects.requireNonNullElse(Path.of(name).toAbsolutePath().getParent(), "/"));
    preprocessing.folders().forEach(folder -> options.add("-I" + folder.toAbsolutePath()));
    preprocessing.macros().forEach((macro, value) -> options.add("-D" + macro + "=" + value));
    options.add("-O2");
    String named = "#line 1 \"" + name.replaceAll("[\\\\\"\\p{Cntrl}]", "_") + "\"\n" + text;
    try {
      return toSpirv(named, options);
    } catch (CompileException optimised) {
      options.set(options.size() - 1, "-O0");
      return toSpirv(named, options);
    }
  }

  /** With more of clang's options. Throws {@link CompileException} with a tool's diagnostics. */
  public byte[] toSpirv(String text, List<String> options) throws IOException {
    Path bitcode = Files.createTempFile("wavesmith", ".bc");
    Path module = Files.createTempFile("wavesmith", ".spv");
    try {
      List<String> command =
          new ArrayList<>(
              List.of(
                  clang.toString(),
                  "-c",
                  "-x",
                  "cl",
                  "-target",
                  "spir64",
                  "-cl-std=CL1.2",
                  "-emit-llvm",
                  "-w"));
      command.addAll(
          List.of(
              "-fno-vectorize",
              "-fno-slp-vectorize",
              "-fgnu89-inline",
              "-cl-kernel-arg-info",
              "-o",
              bitcode.toString()));
      if (version == LAST_TYPED) {
        command.addAll(List.of("-Xclang", "-no-opaque-pointers"));
      }
      command.addAll(options);
      command.add("-");
      run(command, text);
      run(
          List.of(
              translator.toString(),
              "--spirv-max-version=1.2",
              bitcode.toString(),
              "-o",
              module.toString()),
          "");
      return Files.readAllBytes(module);
    } finally {
      Files.deleteIfExists(bitcode);
      Files.deleteIfExists(module);
    }
  }

  private static String run(List<String> command, String input) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream stream = process.getOutputStream()) {
      stream.write(input.getBytes(StandardCharsets.UTF_8));
    }
    String output =
        new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    if (process.onExit().join().exitValue() != 0) {
      throw new CompileException(output.isEmpty() ? command.get(0) + " failed" : output);
    }
    return output;
  }
}
