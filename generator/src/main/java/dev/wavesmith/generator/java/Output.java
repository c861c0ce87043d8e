package dev.wavesmith.generator.java;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The generated source files. */
public final class Output {
  private final Map<String, String> files = new TreeMap<>();

  public void add(ClassName name, TypeSpec.Builder type) {
    JavaFile file =
        JavaFile.builder(name.packageName(), type.build())
            .addFileComment("Generated from the definitions. Do not edit.")
            .skipJavaLangImports(true)
            .build();
    files.put(name.canonicalName().replace('.', '/') + ".java", file.toString());
  }

  /** Makes the files so far a module that only the library can use. */
  public Output asModule() {
    StringBuilder text = new StringBuilder("// Generated from the definitions. Do not edit.\n");
    text.append("@SuppressWarnings(\"module\")\nmodule dev.wavesmith.generated {\n");
    text.append("  requires dev.wavesmith.core;\n  requires static org.jspecify;\n");
    files.keySet().stream()
        .map(file -> file.substring(0, file.lastIndexOf('/')).replace('/', '.'))
        .distinct()
        .forEach(name -> text.append("  exports " + name + " to dev.wavesmith;\n"));
    files.put("module-info.java", text + "}\n");
    return this;
  }

  /** The text of each file, by its relative path. */
  public Map<String, String> files() {
    return Collections.unmodifiableMap(files);
  }

  /**
   * Makes the folder's Java files these. An unchanged file keeps its time, so builds can skip it.
   */
  public void writeTo(Path folder) throws IOException {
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
