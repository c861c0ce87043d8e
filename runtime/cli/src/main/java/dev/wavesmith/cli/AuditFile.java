package dev.wavesmith.cli;

import dev.wavesmith.Definition;
import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of an audit. */
final class AuditFile {
  /** From best to worst. */
  static final List<String> VERDICTS =
      List.of("proved", "tested", "approximate", "trusted", "refuted");

  private static final String WRITER = "wavesmith-gen audit --json";

  private record Finding(
      @Nullable String definitions,
      @Nullable String kind,
      @Nullable String rule,
      @Nullable String verdict) {}

  private AuditFile() {}

  /** The verdict on the worst instance of each of a compiler's rules, by the rule's name. */
  static Map<String, String> verdicts(Path path, ShaderCompiler compiler) throws IOException {
    Map<String, String> worst = new HashMap<>();
    for (Finding finding : Json.read(InputFiles.read(path), Finding[].class, WRITER)) {
      if (finding == null
          || finding.rule() == null
          || finding.verdict() == null
          || !VERDICTS.contains(finding.verdict())) {
        throw Json.notFrom(WRITER);
      } else if (!ShaderCompiler.definitionsHash().equals(finding.definitions())) {
        throw new IOException(
            "it is an audit of the definitions %s, and this compiler was made from %s"
                .formatted(finding.definitions(), ShaderCompiler.definitionsHash()));
      } else if ("rule".equals(finding.kind())) {
        worst.merge(
            finding.rule(),
            finding.verdict(),
            (a, b) -> VERDICTS.indexOf(a) > VERDICTS.indexOf(b) ? a : b);
      }
    }
    for (Definition rule : compiler.rules()) {
      if (!worst.containsKey(rule.name())) {
        throw new IOException("it has no verdict on " + rule + "; give the JSON of a full audit");
      }
    }
    return worst;
  }
}
