package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.audit.AuditReport;
import dev.wavesmith.generator.audit.Finding;
import dev.wavesmith.generator.audit.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The real definitions with a made-up generation, hostile text and a made-up audit. */
final class SampleBook {
  static final String HOSTILE = "<img src=x onerror=alert(1)> &lt; $root$ </script>";
  static final String FILE = "a&<b> #?.isa";

  private static final String LATER =
      """
      generation later extends gfx1100 {
        drops add_three
        opcodes SOP2 { s_mul_i32 = 60 }
        mnemonics SOP2(d: b32, a: b32, b: b32) { s_mul_i32 = 60 }
        /// %s
        rule high_square: umul_high<i32>(a, a) => v_mul_hi_u32(a, a)
        rule vector_bit_count: bit_count<i32>(a) => v_add_nc_u32(v_bcnt_u32_b32(a, 0), 0)
      }
      processor first extends later {}
      processor second extends later {}
      """
          .formatted(HOSTILE);

  static final Map<String, String> SOURCES;
  static final Model MODEL;
  static final Book BOOK;

  static {
    try {
      SOURCES = Definitions.read(Path.of(System.getProperty("wavesmith.root", "."), "isa-defs"));
      SOURCES.put(FILE, "\uFEFF" + LATER.replace("\n", "\r\n"));
      MODEL = Definitions.check(SOURCES);
      BOOK = new Book(SOURCES, MODEL, report());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SampleBook() {}

  static AuditReport report() {
    return new AuditReport(
        MODEL.hash(),
        List.of(
            finding("add_zero", "32 bits", Verdict.PROVED, ""),
            finding("fuse_f32", "one", Verdict.PROVED, ""),
            finding("fuse_f32", "other", Verdict.TESTED, ""),
            finding("high_square", HOSTILE, Verdict.REFUTED, "a = 0x1\n" + HOSTILE)));
  }

  private static Finding finding(String rule, String instance, Verdict verdict, String detail) {
    List<String> targets = MODEL.targets().stream().map(Target::id).toList();
    return new Finding(
        Finding.Kind.RULE, rule, new Span(FILE, 1, 1, 1), instance, targets, verdict, detail);
  }
}
