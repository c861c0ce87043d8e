package dev.wavesmith.compiler.nir;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NirCheckerTest {
  private final NirBuilder b = new NirBuilder();
  private int id;
  private int condition;

  @BeforeEach
  void start() {
    b.start(b.nir(), Builder.Mode.VERBATIM);
    id = b.localId(Axis.X_AXIS);
    condition = b.ieq(id, b.int32(0));
  }

  private void assertFault(boolean strictScopes, String reason) {
    assertThat(
            assertThrows(
                IllegalStateException.class, () -> NirChecker.check(b.nir(), strictScopes)))
        .hasMessageThat()
        .contains(reason);
  }

  @Test
  void onlyStrictScopesKeepAValueInItsLoop() {
    int loop = b.beginLoop(Nir.Unroll.DEFAULT);
    int inside = b.iadd(id, id);
    b.exit(loop);
    b.end();
    b.iadd(inside, id);

    NirChecker.check(b.nir(), false);
    assertFault(true, "outside the construct");
  }

  @Test
  void aValueMustBeDefinedOnEveryWay() {
    int block = b.beginBlock();
    b.beginIf(condition);
    b.exit(block);
    b.end();
    int skipped = b.iadd(id, id);
    b.end();
    b.iadd(skipped, id);

    assertFault(false, "not defined on every way");
  }

  @Test
  void aPhiOperandMustBelongToItsEdge() {
    b.beginIf(condition);
    int inThen = b.iadd(id, id);
    b.end();
    b.phi(new int[] {id, inThen}, 2);

    assertFault(false, "operand 2 is not defined on every way");
  }

  @Test
  void widthsMustFit() {
    b.build(Ops.IADD_32, id, condition);

    assertFault(false, "operand 2 must be a value of 32 bits");
  }

  @Test
  void constantParametersMustBeConstants() {
    b.build(Ops.EXTRACT_U8_32, id, id);

    assertFault(false, "index must be a constant");
  }

  @Test
  void constructsMustBeClosed() {
    b.beginBlock();

    assertFault(false, "never closed");
  }
}
