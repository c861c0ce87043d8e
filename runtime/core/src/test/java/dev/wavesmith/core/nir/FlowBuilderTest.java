package dev.wavesmith.core.nir;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.core.LimitException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class FlowBuilderTest {
  private static final List<String> NAMES =
      List.of(
          "nop", "const", "undef", "phi", "if", "else", "block", "loop", "end", "exit", "read",
          "add", "select");
  private static final int READ = NAMES.indexOf("read");
  private static final int ADD = NAMES.indexOf("add");
  private static final int SELECT = NAMES.indexOf("select");

  /** Has no rules and no facts. */
  private static final class Plain extends FlowBuilder {
    Plain() {
      super(
          new OpTable(
              IntStream.range(0, NAMES.size())
                  .mapToObj(
                      op ->
                          new OpTable.Info(
                              NAMES.get(op),
                              List.of(),
                              op < READ ? 0 : 32,
                              op < READ
                                  ? OpTable.STRUCTURAL
                                  : op == READ
                                      ? OpTable.READS
                                      : op == ADD ? OpTable.COMMUTATIVE | OpTable.FOLDABLE : 0,
                              List.of()))
                  .toList()));
    }

    @Override
    protected int select(int condition, int ifTrue, int ifFalse) {
      return build(SELECT, condition, ifTrue, ifFalse);
    }

    @Override
    protected long fold(int value) {
      return nir.bits(nir.operand(value, 0)) + nir.bits(nir.operand(value, 1));
    }

    @Override
    protected int simplify(int value) {
      return NO_MATCH;
    }

    @Override
    protected long atMost(int value) {
      return -1;
    }

    @Override
    protected long maySet(int value) {
      return -1;
    }
  }

  private final Plain b = new Plain();
  private final Nir nir = b.nir();

  /** Starts anew, and gives a value of which nothing is known. */
  private int start(Builder.Mode mode) {
    b.start(nir, mode);
    return b.build(READ);
  }

  private String shape() {
    return IntStream.range(1, nir.size())
        .filter(at -> nir.op(at) > Nir.UNDEF)
        .mapToObj(at -> NAMES.get(nir.op(at)))
        .collect(Collectors.joining(" "));
  }

  @Test
  void equalValuesMergeAndConstantsFold() {
    int x = start(Builder.Mode.OPTIMIZE);
    assertThat(b.build(ADD, b.build(ADD, b.int32(1), b.int32(2)), x))
        .isEqualTo(b.build(ADD, x, b.int32(3)));
    assertThat(b.build(READ)).isNotEqualTo(x);
    assertThat(shape()).isEqualTo("add read");
  }

  @Test
  void aCheapBranchBecomesASelect() {
    int x = start(Builder.Mode.OPTIMIZE);
    b.beginIf(x);
    int sum = b.build(ADD, x, x);
    b.end();
    int joined = b.phi(new int[] {sum, x}, 2);
    assertThat(shape()).isEqualTo("add select");
    assertThat(nir.operand(joined, 1)).isEqualTo(sum);
  }

  @Test
  void aBranchThatStaysHidesItsValuesAndJoinsTheirFacts() {
    int x = start(Builder.Mode.OPTIMIZE);
    b.beginIf(x);
    b.build(READ);
    int inside = b.build(ADD, x, x);
    b.end();
    int joined = b.phi(new int[] {b.int32(4), b.int32(9)}, 2);
    assertThat(b.build(ADD, x, x)).isNotEqualTo(inside);
    assertThat(shape()).isEqualTo("if read add else end phi add");
    assertThat(List.of(nir.atMost(joined), nir.maySet(joined))).isEqualTo(List.of(9L, 13L));
  }

  @Test
  void aConstantConditionLeavesOneArmUnlessVerbatim() {
    for (Builder.Mode mode : Builder.Mode.values()) {
      int x = start(mode);
      b.beginIf(b.bool(false));
      b.build(READ);
      b.beginElse();
      b.build(ADD, x, x);
      b.end();
      assertThat(shape()).isEqualTo(mode == Builder.Mode.VERBATIM ? "if read else add end" : "add");
    }
  }

  @Test
  void aBlockThatIsLeftOnlyAtItsEndVanishes() {
    start(Builder.Mode.FOLD);
    b.exit(b.beginBlock());
    assertThat(nir.op(b.build(READ))).isEqualTo(Nir.UNDEF);
    b.end();
    b.build(READ);
    assertThat(shape()).isEqualTo("read");
  }

  @Test
  void aLoopKeepsItsPhiAndItsRequest() {
    int x = start(Builder.Mode.OPTIMIZE);
    int loop = b.beginLoop(Nir.Unroll.NEVER);
    int counter = b.loopPhi(x);
    b.beginIf(counter);
    b.exit(loop);
    b.end();
    int next = b.build(ADD, counter, x);
    b.setNext(counter, next);
    b.end();
    assertThat(shape()).isEqualTo("loop phi if exit else end add end");
    assertThat(nir.operand(counter, 1)).isEqualTo(next);
    assertThat(nir.unroll(counter - 1)).isEqualTo(Nir.Unroll.NEVER);
    assertThat(b.isReachable()).isTrue();
  }

  @Test
  void nothingFollowsALoopWithoutAnExit() {
    start(Builder.Mode.FOLD);
    b.beginLoop(Nir.Unroll.DEFAULT);
    b.end();
    assertThat(b.isReachable()).isFalse();
  }

  @Test
  void nestingIsLimited() {
    start(Builder.Mode.FOLD);
    for (int depth = 0; depth < FlowBuilder.MAX_NESTING; depth++) {
      b.beginBlock();
    }
    assertThrows(LimitException.class, b::beginBlock);
  }
}
