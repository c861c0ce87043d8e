package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options that say how a shader is read. */
final class ShaderOptions {
  private static final Option ENTRY =
      Command.valued("entry", "NAME", "The entry point, if there are several.");
  private static final Option SPEC =
      Command.valued("spec", "ID=VALUE", "Sets a specialization constant.");
  private static final Option INCLUDE =
      Command.valued("I", "DIR", "Adds a folder in which #include looks.");
  private static final Option DEFINE =
      Command.valued("D", "NAME[=VALUE]", "Defines a macro (default value: 1).");
  private static final Option LANGUAGE =
      Command.valued(
          "language",
          String.join("|", ShaderFile.EXTENSIONS),
          "Reads text as if it had this extension.");

  static final List<Option> ALL = List.of(ENTRY, SPEC, INCLUDE, DEFINE, LANGUAGE);

  private final @Nullable String entryPoint;
  private final @Nullable String language;
  private final Map<Integer, String> specialization = new LinkedHashMap<>();
  private final Preprocessing preprocessing;

  ShaderOptions(Request request) {
    entryPoint = request.value(ENTRY);
    language = request.choice(LANGUAGE);
    for (String constant : request.values(SPEC)) {
      String[] parts = constant.split("=", 2);
      if (parts.length < 2) {
        throw new UsageException("--spec needs ID=VALUE, not '" + constant + "'");
      }
      specialization.put(Request.integer(SPEC, parts[0]), parts[1]);
    }
    List<Path> folders = new ArrayList<>();
    for (String folder : request.values(INCLUDE)) {
      folders.add(Request.path(folder));
    }
    Map<String, String> macros = new LinkedHashMap<>();
    for (String macro : request.values(DEFINE)) {
      if (!macro.matches("[A-Za-z_]\\w*(\\([\\w, ]*\\))?(=.*)?")) {
        throw new UsageException("-D needs NAME or NAME=VALUE on one line, not '" + macro + "'");
      }
      String[] parts = macro.split("=", 2);
      macros.put(parts[0], parts.length == 2 ? parts[1] : "1");
    }
    preprocessing = new Preprocessing(folders, macros);
  }

  ShaderCompiler applyTo(ShaderCompiler base) {
    ShaderCompiler compiler = entryPoint == null ? base : base.withEntryPoint(entryPoint);
    for (Map.Entry<Integer, String> constant : specialization.entrySet()) {
      compiler = compiler.withSpecialization(constant.getKey(), constant.getValue());
    }
    return compiler;
  }

  ShaderFile read(Path path, Streams streams) throws IOException {
    return new ShaderFile(
        path,
        streams.read(path),
        language,
        Objects.requireNonNullElse(entryPoint, "main"),
        preprocessing);
  }
}
