package dev.wavesmith.generator.java;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;

/** The generated source files. */
public final class Output {
  private final Map<String, ForkJoinTask<String>> texts = new TreeMap<>();

  public void add(ClassName name, TypeSpec.Builder type) {
    JavaFile file =
        JavaFile.builder(name.packageName(), type.build())
            .addFileComment("Generated from the definitions. Do not edit.")
            .skipJavaLangImports(true)
            .build();
    // Laying a file out takes as long as making it, so the next one is made meanwhile.
    texts.put(
        name.canonicalName().replace('.', '/') + ".java",
        ForkJoinTask.adapt(file::toString).fork());
  }

  /** Makes the files so far a module that only the library can use. */
  public Output asModule() {
    StringBuilder text = new StringBuilder("// Generated from the definitions. Do not edit.\n");
    text.append("@SuppressWarnings(\"module\")\nmodule dev.wavesmith.generated {\n");
    text.append("  requires dev.wavesmith.core;\n  requires static org.jspecify;\n");
    texts.keySet().stream()
        .map(file -> file.substring(0, file.lastIndexOf('/')).replace('/', '.'))
        .distinct()
        .forEach(name -> text.append("  exports " + name + " to dev.wavesmith;\n"));
    texts.put("module-info.java", ForkJoinTask.adapt(() -> text + "}\n").fork());
    return this;
  }

  /** The text of each file, by its relative path. */
  public Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    texts.forEach((path, text) -> files.put(path, text.join()));
    return files;
  }

  /**
   * Makes the folder's Java files these. An unchanged file keeps its time, so builds can skip it.
   */
  public void writeTo(Path folder) throws IOException {
    Map<String, String> files = files();
    Files.createDirectories(folder);
    try (Stream<Path> existing = Files.walk(folder)) {
      for (Path file : existing.filter(path -> path.toString().endsWith(".java")).toList()) {
        if (!files.containsKey(folder.relativize(file).toString().replace('\\', '/'))) {
          Files.delete(file);
        }
      }
    }
    for (Map.Entry<String, String> entry : files.entrySet()) {
      Path file = folder.resolve(entry.getKey());
      if (!Files.exists(file) || !Files.readString(file).equals(entry.getValue())) {
        Files.createDirectories(file.getParent());
        Files.writeString(file, entry.getValue());
      }
    }
  }
}
