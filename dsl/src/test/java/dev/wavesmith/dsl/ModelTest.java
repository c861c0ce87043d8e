package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

final class ModelTest {
  private static Model check(String text) {
    return Definitions.check(Samples.withToy(text));
  }

  private static List<String> names(List<Rule> rules) {
    return rules.stream().map(Rule::name).toList();
  }

  private static List<String> opcodes(Model model) {
    return model.operations().stream().map(op -> op.signature().id()).toList();
  }

  private static Map<String, Integer> opcodeNumbers(Target target) {
    return target.instructions().stream()
        .collect(
            Collectors.toMap(Instruction::name, each -> each.general().fixedBits().get(0) >>> 24));
  }

  @Test
  void theMoreSpecificRuleComesFirst() {
    Model model =
        check(
            """
        rewrite a_anything: add(x, y) => x
        rewrite b_condition: add(x, y) => x if at_most(y) == 0
        rewrite c_constant: add(x, c: const) => x if c > 5
        rewrite d_repeat: add(x, x) => x
        rewrite e_literal: add(x, 0) => x
        rewrite f_operation: add(flip(x), y) => x
        """);
    assertThat(names(model.rewrites()))
        .containsExactly(
            "f_operation", "e_literal", "d_repeat", "c_constant", "b_condition", "a_anything")
        .inOrder();
  }

  @Test
  void costComesBeforePreference() {
    Model model =
        check(
            """
        rule a_slow: flip(x) => v_slow_add(x, x) if at_most(x) < 1
        rule b_two: flip(x) => v_not(v_not(x)) if at_most(x) < 2
        rule c_one: flip(x) => v_not(x) if at_most(x) < 3
        rule d_preferred: flip(x) => v_not(x) if at_most(x) < 4
        prefer a_slow over d_preferred over c_one
        """);
    assertThat(names(model.targets().get(0).selection().vector()))
        .containsExactly("d_preferred", "c_one", "b_two", "a_slow", "plain_flip", "plain_add")
        .inOrder();
  }

  @Test
  void eachAndGenericsExpand() {
    Model model =
        Definitions.check(
            Map.of(
                "case.isa",
                """
        widths small = i8 | i16
        each name, value in (up, a + 1), (down, a - 1) {
          each T in (32), (64) { op ${name}${T}(a: T) -> T = value }
        }
        op resize<T: small | i16, S: i32 | i64>(a: S) -> T = zext<T>(a)
        rewrite shrink: resize(up32(a)) => resize(a)
        """));
    assertThat(opcodes(model))
        .containsExactly(
            "up32",
            "up64",
            "down32",
            "down64",
            "resize_8_32",
            "resize_8_64",
            "resize_16_32",
            "resize_16_64")
        .inOrder();
    assertThat(model.operations().get(2).meaning().results().get(0).primitive())
        .isEqualTo(Primitive.SUBTRACT);
    assertThat(model.rewrites().stream().map(rule -> rule.root().id()).toList())
        .containsExactly("resize_8_32", "resize_16_32");
  }

  @Test
  void aGenerationAddsDropsAndOverrides() {
    Model model =
        check(
            """
        param size
        function helper(x: i32) -> i32 = x
        generation base { const size = 1  table limits { low = 1, high = 2 } }
        instr v_new() {}
        rule double_flip: flip(flip(x)) => v_add(x, 0) if fancy
        processor two extends base {
          adds fancy, wave64
          drops wave32, v_slow_add
          const size = wave_size
          table limits { high = 3 }
          opcodes ALU { v_not = 7, v_new = 1 }
          function helper(x: i32) -> i32 = flip(x)
        }
        """);
    Map<String, Target> targets =
        model.targets().stream().collect(Collectors.toMap(Target::id, target -> target));
    Target one = targets.get("onew32");
    Target two = targets.get("twow64");
    assertThat(targets).hasSize(2);
    assertThat(two.features()).containsExactly("fancy", "wave64");
    assertThat(one.parameters()).containsExactly("size", 1L);
    assertThat(two.parameters()).containsExactly("size", 64L);
    assertThat(two.tables().get("limits")).containsExactly("low", 1L, "high", 3L);
    assertThat(opcodeNumbers(one)).containsExactly("v_add", 0, "v_slow_add", 1, "v_not", 2);
    assertThat(opcodeNumbers(two)).containsExactly("v_add", 0, "v_new", 1, "v_not", 7);
    assertThat(names(one.selection().vector())).doesNotContain("double_flip");
    assertThat(names(two.selection().vector())).contains("double_flip");
    assertThat(model.functions()).isEmpty();
    assertThat(((Step.Return) two.functions().get(0).body().get(0)).value())
        .isInstanceOf(Code.Call.class);
  }
}
