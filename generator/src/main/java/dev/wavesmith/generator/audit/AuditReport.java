package dev.wavesmith.generator.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All findings of an audit, in the order of the definition files. */
public record AuditReport(String definitionsHash, List<Finding> findings) {
  /** The verdict on the worst instance of each definition of a kind, by its name. */
  public Map<String, Verdict> verdicts(Finding.Kind kind) {
    Map<String, Verdict> worst = new LinkedHashMap<>();
    findings.stream()
        .filter(finding -> finding.kind() == kind)
        .forEach(finding -> worst.merge(finding.rule(), finding.verdict(), Verdict::worse));
    return worst;
  }

  public boolean passes() {
    return findings.stream().noneMatch(finding -> finding.verdict() == Verdict.REFUTED);
  }
}
