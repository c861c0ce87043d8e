package dev.wavesmith.cli;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.wavesmith.Definition;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.amber.SourceText;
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

  private record Finding(
      @Nullable String definitions,
      @Nullable String kind,
      @Nullable String rule,
      @Nullable String verdict) {}

  private AuditFile() {}

  /** The verdict on the worst instance of each of a compiler's rules, by the rule's name. */
  static Map<String, String> verdicts(Path path, ShaderCompiler compiler) throws IOException {
    Map<String, String> worst = new HashMap<>();
    for (Finding finding : findings(path)) {
      if (finding == null
          || finding.rule() == null
          || finding.verdict() == null
          || !VERDICTS.contains(finding.verdict())) {
        throw notAnAudit(null);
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

  private static Finding[] findings(Path path) throws IOException {
    try {
      Finding[] findings =
          new Gson().fromJson(SourceText.decode(InputFile.read(path)), Finding[].class);
      if (findings == null) {
        throw notAnAudit(null);
      }
      return findings;
    } catch (JsonParseException e) {
      throw notAnAudit(e);
    }
  }

  private static IOException notAnAudit(@Nullable Exception cause) {
    return new IOException("it is not what 'wavesmith-gen audit --json' writes", cause);
  }
}
