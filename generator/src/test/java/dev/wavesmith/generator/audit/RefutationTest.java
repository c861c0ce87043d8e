package dev.wavesmith.generator.audit;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The audit can fail: each mistake below is put into a real rule, and must be found. */
final class RefutationTest {
  private static Model model;
  private static List<Subject> subjects;

  @BeforeAll
  static void makeMistakes() throws IOException {
    model =
        new RealDefinitions()
            .edit("rule extract_signed_from_pair", "p_extract(low, 31, 1, signed)", "0")
            .edit("rule extract_vector<", "bits == 32 ? x : ", "")
            .edit("rule fuse_${F}", "assume contraction", "assume no_signed_zero")
            .edit("lower reduce_any_lanes", "fill_inactive(active, x, identity<T>(how))", "x")
            .edit("lower clusters_of_any_lanes", "leave_whole_wave(active)", "")
            .edit("rewrite add_positive_zero", " assume no_signed_zero", "")
            .edit("rewrite min_of_smaller", "at_most(x) <= c", "at_most(x) < c && c < at_most(x)")
            .edit("rule vector_mask_of_narrow", "m & ones<i32>(S)", "m")
            .edit(
                "rule scalar_${operation}_64",
                "b[63:32], carry",
                "s_not_b32(s_not_b32(b[63:32])), carry")
            .edit("rule vector_${operation}_64", "b[63:32], carry", "b[63:32], false")
            .edit("rule active_true_lanes", "(condition, exec)", "(condition, condition)")
            .edit("rule scratch_read_${T}_plus", "stays_below(at_most(x), c, 1 << 31)", "c > 0")
            .edit("rule shared_swap_if_", "(x, data, expected)", "(x, expected, data)")
            .edit("rule aligned_read_", "bits % alignment == 0", "bits % (alignment / 2) == 0")
            .edit("lower buffer_${how}_by_retrying", "again = ine(seen, old)", "again = false")
            .edit("lower divide_float", "frcp(b))", "fmul(frcp(b), 1.002))")
            .edit("rule fetch_any_level", "join(x, y, level)", "join(x, y)")
            .edit("rule gather${o}", "zext<i4>(1) << component", "1")
            .edit("rule barrier:", " trusted ", " // ")
            .edit(
                "fact sum_bound", "bounded_sum(at_most(a), at_most(b))", "at_most(a) + at_most(b)")
            .edit(
                "llvm rule llvm_${operation}<T: i32 | i64>: operation<T>(a, n)",
                "ll_and(n, T - 1)",
                "n")
            .edit("llvm rule llvm_${operation}_by_constant<T: int>", "n < T", "n < 32")
            .edit("llvm rule llvm_${to_integer}<", "i_frozen<T>(a)", "i<T>(a)")
            .edit("(udiv, udiv), (umod, urem)", "ll_umax(b, 1)", "b")
            .edit("(idiv, sdiv), (irem, srem)", " && b != -1", "")
            .edit("llvm rule llvm_ufind_msb", "T - 1", "T")
            .edit("role flip_lanes", "(saved, exec)", "(exec, saved)")
            .model();
    subjects = Subject.all(model);
  }

  /** The first instance that is refuted. */
  private static Finding refuted(Model edited, List<Subject> all, String name) {
    Audit audit = new Audit(VerdictStore.inMemory(), false);
    Subject wrong =
        all.stream()
            .filter(subject -> subject.name().equals(name))
            .filter(
                subject ->
                    audit.judge(subject).verdict() == Verdict.REFUTED
                        && !audit.judge(subject).equals(Audit.NEVER_APPLIES))
            .findFirst()
            .orElseThrow(() -> new AssertionError(name + " is not refuted"));
    AuditReport report = audit.report(edited, List.of(wrong));
    assertThat(report.passes()).isFalse();
    return report.findings().get(0);
  }

  private static String counterexample(String name) {
    return refuted(model, subjects, name).detail();
  }

  private static long valueOf(String label, String counterexample) {
    String line =
        counterexample.lines().filter(text -> text.startsWith(label)).findFirst().orElseThrow();
    String number = line.substring(label.length());
    return number.startsWith("0x")
        ? Long.parseUnsignedLong(number.substring(2), 16)
        : Long.parseLong(number);
  }

  @Test
  void signedExtractWithZeroHighDword() {
    Finding finding = refuted(model, subjects, "extract_signed_from_pair");
    long source = valueOf("source: ", finding.detail());
    assertThat(source).isLessThan(0);
    assertThat(valueOf("result: ", finding.detail())).isEqualTo(source & 0xffffffffL);
    assertThat(ReportText.finding(finding)).containsMatch("^rules/select/fields.isa:\\d+: refuted");
  }

  @Test
  void wholeDwordThroughAFieldWhoseWidthWraps() {
    String counterexample = counterexample("extract_vector");
    assertThat(valueOf("bits = ", counterexample)).isEqualTo(32);
    assertThat(valueOf("source: ", counterexample)).isEqualTo(valueOf("x = ", counterexample));
    assertThat(valueOf("result: ", counterexample)).isEqualTo(0);
  }

  @Test
  void sampleCountThatIgnoresTheType() throws IOException {
    Model edited =
        new RealDefinitions()
            .edit("lower sample_count", "uge(image.type(descriptor), multisampled_type)", "true")
            .model();
    String counterexample = refuted(edited, Subject.all(edited), "sample_count").detail();
    assertThat(valueOf("source: ", counterexample)).isEqualTo(1);
    assertThat(valueOf("result: ", counterexample)).isGreaterThan(1);
  }

  @Test
  void sampleCountThatIgnoresANullDescriptor() throws IOException {
    Model edited =
        new RealDefinitions()
            .edit("lower sample_count", "unless_null(descriptor, ", "iadd(0, ")
            .model();
    String counterexample = refuted(edited, Subject.all(edited), "sample_count").detail();
    assertThat(valueOf("descriptor.1 = ", counterexample)).isEqualTo(0);
    assertThat(valueOf("source: ", counterexample)).isEqualTo(0);
  }

  @Test
  void fusingWithoutContraction() {
    String counterexample = counterexample("fuse_f32");
    float a = Float.intBitsToFloat((int) valueOf("a = ", counterexample));
    float b = Float.intBitsToFloat((int) valueOf("b = ", counterexample));
    float c = Float.intBitsToFloat((int) valueOf("c = ", counterexample));
    assertThat(a * b + c).isNotEqualTo(Math.fma(a, b, c));
  }

  @Test
  void reductionThatReadsAnInactiveLane() {
    String counterexample = counterexample("reduce_any_lanes");
    assertThat(counterexample).contains("x at {");
    assertThat(Long.bitCount(valueOf("exec = ", counterexample))).isLessThan(Long.SIZE);
    assertThat(valueOf("result: ", counterexample))
        .isNotEqualTo(valueOf("source: ", counterexample));
  }

  @ParameterizedTest
  @CsvSource({
    "add_positive_zero, the result equals the source",
    "vector_mask_of_narrow, the result equals the source",
    "vector_iadd_64, the result equals the source",
    "active_true_lanes, the result equals the source",
    "scratch_read_32_plus, the result equals the source",
    "scalar_iadd_64, SCC still holds its condition",
    "clusters_of_any_lanes, the same lanes are on afterwards",
    "shared_swap_if_32, shared_space ends up the same",
    "buffer_by_imul_by_retrying, global_space ends up the same",
    "fetch_any_level, the result equals the source",
    "gather, the result equals the source",
    "aligned_read_64, each access is aligned",
    "divide_float, the error is within its bound",
    "sum_bound, the fact holds of the source",
    "llvm_ishl, the result equals the source",
    "llvm_ishl_by_constant, the operands of ll_shl are allowed",
    "llvm_f2i, the operands of ll_fptosi are allowed",
    "llvm_f2u, the operands of ll_fptoui are allowed",
    "llvm_udiv, the operands of ll_udiv are allowed",
    "llvm_idiv_by_constant, the operands of ll_sdiv are allowed",
    "llvm_ufind_msb, the result equals the source",
    "flip_lanes, the right lanes are on afterwards",
    "barrier, has no formula"
  })
  void otherMistakes(String rule, String broken) {
    assertThat(counterexample(rule).lines().findFirst().orElseThrow()).contains(broken);
  }

  @Test
  void conditionThatNeverHolds() {
    AuditReport report =
        new Audit(VerdictStore.inMemory(), false)
            .report(
                model, subjects.stream().filter(s -> s.name().equals("min_of_smaller")).toList());
    assertThat(report.passes()).isFalse();
    assertThat(report.findings().get(0).detail()).isEqualTo("its condition can never hold");
  }
}
