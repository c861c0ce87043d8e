package dev.wavesmith.core.machine;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Packs two inputs, in a short form whose second is a vector register, or in a long form. */
final class PackerTest implements Encoder {
  private static final int ADD = 0;
  private static final int SUBTRACT = 1;
  private static final int HALF = 2;
  private static final int CONSTANT = Operand.constant(0, 1);
  private static final OperandKind SOURCE = new OperandKind(0, 0, 256, true, true, 124, 0, 0);
  private static final OperandKind SHORT = new OperandKind(-1, 0, 0, false, false, -1, 128, 0);

  private final Packer packer =
      new Packer(
          new Hardware(
              "toy",
              32,
              Set.of(),
              List.of(info("add", true, 32), info("subtract", false, 32), info("half", false, 16)),
              Map.of(
                  "constants",
                  Map.of(
                      "zero_code",
                      128L,
                      "largest",
                      64L,
                      "minus_one_code",
                      193L,
                      "least",
                      -16L,
                      "literal_code",
                      255L)),
              Map.of(242, 1.0),
              Map.of(),
              List.of(),
              List.of()),
          this);

  private static InstructionInfo info(String name, boolean commutative, int width) {
    return new InstructionInfo(
        name,
        0,
        commutative,
        0,
        List.of(new InstructionInfo.Slot("a", width, 0), new InstructionInfo.Slot("b", width, 0)));
  }

  @Override
  public int formCount(int opcode) {
    return 2;
  }

  @Override
  public boolean encode(Packer p, int opcode, int form) {
    return form == 0
        ? p.commit(2, p.code(0, SOURCE, 0), p.code(1, SHORT, 0), 0, 0)
        : p.commit(
            3, p.code(0, SOURCE, Operand.NEG), p.code(1, SOURCE, 0), p.flag(0, Operand.NEG), 0);
  }

  private static int vgpr(int number) {
    return Operand.register(Operand.FIRST_VGPR + number, 1);
  }

  private List<Integer> pack(int opcode, int a, long aBits, int b, long bBits) {
    packer.words().clear();
    packer.setOperand(0, a, aBits);
    packer.setOperand(1, b, bBits);
    packer.pack(opcode);
    return IntStream.range(0, packer.words().size()).mapToObj(packer.words()::get).toList();
  }

  @Test
  void theShortestFormThatFitsIsTaken() {
    int sgpr = Operand.register(5, 1);
    assertThat(pack(SUBTRACT, sgpr, 0, vgpr(7), 0)).isEqualTo(List.of(5, 7));
    assertThat(pack(SUBTRACT, vgpr(7), 0, sgpr, 0)).isEqualTo(List.of(263, 5, 0));
    assertThat(pack(ADD, vgpr(7), 0, sgpr, 0)).isEqualTo(List.of(5, 7));
    assertThat(pack(ADD, vgpr(7) | Operand.NEG, 0, vgpr(1), 0)).isEqualTo(List.of(263, 257, 1));
    assertThat(pack(SUBTRACT, Operand.OFF, 0, vgpr(1), 0)).isEqualTo(List.of(124, 1));
  }

  @Test
  void constantsAreInlineOrShareOneLiteral() {
    assertThat(pack(SUBTRACT, CONSTANT, 64, CONSTANT, 0xfffffff0L)).isEqualTo(List.of(192, 208, 0));
    assertThat(pack(SUBTRACT, CONSTANT, 0x3f800000, CONSTANT, 65))
        .isEqualTo(List.of(242, 255, 0, 65));
    assertThat(pack(SUBTRACT, CONSTANT, 99, CONSTANT, 99)).isEqualTo(List.of(255, 255, 0, 99));
    assertThrows(IllegalStateException.class, () -> pack(ADD, CONSTANT, 99, CONSTANT, 98));
    assertThat(pack(HALF, CONSTANT, 0x3c00, vgpr(0), 0)).isEqualTo(List.of(255, 0, 0x3c00));
  }

  @Test
  void aShortFieldNamesHalvesOfTheLowRegisters() {
    assertThat(pack(HALF, vgpr(0), 0, vgpr(3) | Operand.HIGH, 0)).isEqualTo(List.of(256, 131));
    assertThat(pack(HALF, vgpr(0), 0, vgpr(131), 0)).isEqualTo(List.of(256, 387, 0));
  }
}
