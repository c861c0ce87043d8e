package dev.wavesmith.dsl;

import dev.wavesmith.dsl.diagnostic.Diagnostic;
import dev.wavesmith.dsl.diagnostic.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The definitions have errors. The message shows each with its line and a caret. */
public final class DefinitionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Diagnostic> diagnostics;

  DefinitionException(List<Diagnostic> diagnostics, Map<String, String> sources) {
    super(render(diagnostics, sources), null, false, false);
    this.diagnostics = diagnostics;
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  private static String render(List<Diagnostic> diagnostics, Map<String, String> sources) {
    StringBuilder text = new StringBuilder();
    Map<String, List<String>> lines = new HashMap<>();
    sources.forEach((file, source) -> lines.put(file, source.lines().toList()));
    for (Diagnostic diagnostic : diagnostics) {
      Span span = diagnostic.span();
      text.append("%s:%d: error: %s\n".formatted(span, span.column(), diagnostic.message()));
      List<String> own = lines.getOrDefault(span.file(), List.of());
      String line = span.line() <= own.size() ? own.get(span.line() - 1) : "";
      int length = line.codePointCount(0, line.length());
      int before = Math.min(span.column() - 1, length);
      text.append("    ").append(line).append("\n    ");
      // Tabs stay, so that the caret lines up at any tab width.
      text.append(line.substring(0, line.offsetByCodePoints(0, before)).replaceAll("[^\t]", " "));
      text.append("^".repeat(Math.max(1, Math.min(span.length(), length - before))));
      text.append("\n    fix: ").append(diagnostic.fix()).append('\n');
    }
    int count = diagnostics.size();
    return text.append(count).append(count == 1 ? " error" : " errors").toString();
  }
}
