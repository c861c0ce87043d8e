package dev.wavesmith.generator;

import dev.wavesmith.dsl.Definitions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option that every command has. */
public final class DefinitionsOption {
  @Option(
      names = "--defs",
      paramLabel = "DIR",
      defaultValue = "${sys:wavesmith.defs:-isa-defs}",
      description = "The folder of definitions.")
  private Path folder = Path.of("");

  public Map<String, String> read() throws IOException {
    return Definitions.read(folder);
  }
}
