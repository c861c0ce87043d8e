package dev.wavesmith.conformance.piglit;

import java.util.List;
import java.util.Optional;

/** Each case that does not give piglit's values, and why. */
final class KnownFailures {
  /** Regular expressions: for all of a target's id, and for parts of the failure's texts. */
  private record Row(String target, String source, String name, String message, String reason) {
    boolean explains(String id, Tally.Failure failure) {
      return id.matches(target)
          && has(failure.source(), source)
          && has(failure.name(), name)
          && has(failure.message(), message);
    }

    private static boolean has(String text, String part) {
      return text.matches("(?s).*(" + part + ").*");
    }
  }

  private static final String ALL = ".*";

  // Where piglit expects a NaN, its own runner takes any value, which hides the first four.
  private static final List<Row> ROWS =
      List.of(
          new Row(
              ALL,
              "float-(lgamma|lgamma_r|tgamma)-",
              "",
              "is Infinity, not nan",
              "piglit expects a NaN at +0, where C99's annex F asks for infinity"),
          new Row(
              ALL,
              "float-fmod-",
              "",
              "is 3.0, not nan",
              "piglit expects a NaN of fmod(3, infinity), which C99's annex F says is 3"),
          new Row(
              ALL,
              "float-copysign-",
              "",
              "is 4.0, not nan",
              "piglit expects a NaN of copysign(-4, NaN), which takes only the NaN's sign"),
          new Row(
              ALL,
              "fdiv-modifiers",
              "fdiv_4_y",
              "is Infinity, not nan",
              "piglit expects a NaN of 4 / 0"),
          new Row(
              ALL,
              "float-pow-",
              "",
              "is 0.0, not inf",
              "piglit expects infinity of pow(2147483647, -infinity), which C99's annex F says is 0"),
          new Row(
              ALL,
              "float-remquo-",
              "remquo_local",
              "of argument 1",
              "the kernel has a race: all work-items return their quotient in one local variable"),
          new Row(
              ALL,
              "call-clobbers",
              "call_clobber_s40|conditional_call",
              "not 0xabcd1234",
              "inline assembly keeps a value in s40 or v32 across a call, and LLVM 22 lets the callee"
                  + " change those: its clobber_s40 is a move to s40 and a return"),
          new Row(
              ALL,
              "local-size-test-should-skip",
              "",
              "takes at most 256 work-items",
              "the case asks for a workgroup that no device has, to test piglit's own runner"),
          new Row(
              ALL,
              "f32-inline-immediates",
              "add_i32_64",
              "is 8.96",
              "piglit expects a denormal to be flushed, which its build option only allows; SPIR-V does not record the option"),
          new Row(
              "gfx9.*",
              "long|double|expm1",
              "",
              "against the hazard '(later_replay_of_store|vector_replay_of_load)'",
              "in a run of memory instructions, a load overwrites what one read more than five before"
                  + " it, so a replay after a page fault goes wrong. LLVM parts closer pairs with a"
                  + " nop, but looks back only five instructions (MaxLookAhead in GCNHazardRecognizer)"),
          new Row(
              "gfx11.*w64",
              "builtin|call",
              "",
              "against the hazard '\\w+_mask_write'",
              "a register is read as a lane mask on one side of a call or a return, and written on the other; LLVM searches only within a function"),
          new Row(
              "gfx11.*w64",
              "shuffle",
              "",
              "against the hazard 'partial_forwarding'",
              "LLVM puts no wait where the exec mask is written several times between the two results"));

  private KnownFailures() {}

  static Optional<String> reason(String target, Tally.Failure failure) {
    return ROWS.stream().filter(row -> row.explains(target, failure)).map(Row::reason).findFirst();
  }
}
