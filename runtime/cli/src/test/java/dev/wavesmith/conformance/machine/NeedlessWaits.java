package dev.wavesmith.conformance.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The kinds of wait that LLVM writes although no row needs them; docs/hazards.md says why. */
record NeedlessWaits(Hardware hardware, List<Line> kernel, PathCheck check) {
  Optional<String> reason(int at) {
    InstructionInfo next = neighbour(at, 1).info();
    if (kernel.get(at).info().isIn(InstructionClass.COUNTER_WAIT)
        && next.isIn(InstructionClass.SHARED_MEMORY)
        && next.resultCount() > 0) {
      return Optional.of("a load from shared memory overwrites another");
    } else if (hardware.hazards().stream().anyMatch(row -> row.name().endsWith("mask_write"))
        && writesScalar(neighbour(at, -1).info())
        && check.endsHazard(at)) {
      return Optional.of("a mask is waited for before any read");
    } else if (kernel.get(at).mnemonic().equals("s_nop")
        && kernel.get(at).decoded().value(0) == 0
        && neighbour(at, -1).mnemonic().matches("v_fma_mix_f32|v_pk_.*")) {
      return Optional.of("a source's op_sel_hi is taken for the result's op_sel");
    } else if (kernel.get(at).mnemonic().equals("s_wait_alu") && followsScalarRead(at)) {
      return Optional.of("the scalar ALU has waited already");
    } else if (kernel.get(at).mnemonic().equals("s_wait_alu")
        && mistakesTrapRegister(neighbour(at, 1))) {
      return Optional.of("a trap register is taken for s0");
    } else if (kernel.get(at).mnemonic().equals("s_waitcnt_depctr")
        && neighbour(at, 1).mnemonic().equals("v_fma_mixlo_f16")) {
      return Optional.of("the half that a result leaves alone counts as read");
    } else if (check.isInLoop(at) && check.isNeededWithoutItsLike(at, nearest(at, 1))) {
      return Optional.of("another wait in the loop came later");
    }
    return Optional.empty();
  }

  /**
   * Whether a wait is for a vector ALU's write to an input, since which the scalar ALU has read a
   * register.
   */
  private boolean followsScalarRead(int wait) {
    Line line = kernel.get(wait);
    boolean isForVectorAlu = line.decoded().value(line.info().operandIndex("va_sdst")) == 0;
    for (int at = wait - 1; isForVectorAlu && at >= 0; at--) {
      InstructionInfo info = kernel.get(at).info();
      if (info.isIn(InstructionClass.VECTOR_ALU) && feeds(kernel.get(at), neighbour(wait, 1))) {
        return false;
      } else if (info.isIn(InstructionClass.SCALAR_ALU)
          && inputs(kernel.get(at))
              .anyMatch(one -> Operand.index(one) < hardware.register("vcc"))) {
        return true;
      }
    }
    return false;
  }

  private static boolean feeds(Line writer, Line reader) {
    return registers(writer, 0, writer.info().resultCount())
        .filter(result -> Operand.index(result) < Operand.FIRST_VGPR)
        .anyMatch(
            result ->
                inputs(reader)
                    .anyMatch(
                        input ->
                            Operand.index(result) < Operand.end(input)
                                && Operand.index(input) < Operand.end(result)));
  }

  /** A vector ALU's read of one makes LLVM watch the first pair of scalar registers. */
  private boolean mistakesTrapRegister(Line next) {
    return readsTrapRegister(next)
        || (inputs(next).anyMatch(input -> Operand.index(input) < 2)
            && kernel.stream()
                .anyMatch(
                    line ->
                        line.info().isIn(InstructionClass.VECTOR_ALU) && readsTrapRegister(line)));
  }

  private boolean readsTrapRegister(Line line) {
    return inputs(line)
        .map(Operand::index)
        .anyMatch(
            index -> index == hardware.register("ttmp7") || index == hardware.register("ttmp9"));
  }

  private static IntStream inputs(Line line) {
    return registers(line, line.info().resultCount(), line.info().operandCount());
  }

  private static IntStream registers(Line line, int firstOperand, int end) {
    return IntStream.range(firstOperand, end)
        .map(line.decoded()::operand)
        .filter(Operand::isRegister);
  }

  private Line neighbour(int from, int step) {
    return kernel.get(nearest(from, step));
  }

  /** The nearest instruction in one direction that is no wait, if there is one. */
  private int nearest(int from, int step) {
    int at = from;
    while (LlvmPasses.isWaitOrNop(kernel.get(at)) && at + step >= 0 && at + step < kernel.size()) {
      at += step;
    }
    return at;
  }

  private static boolean writesScalar(InstructionInfo info) {
    return IntStream.range(0, info.resultCount()).anyMatch(i -> info.has(i, InstructionInfo.SGPR));
  }
}
