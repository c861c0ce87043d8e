package dev.wavesmith.compiler.finish;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.Targets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program has "wait" and its fields where gfx1100 in wave64 must get a fix. */
class HazardFixerTest {
  private static final String READ_MASK = "v_cndmask_b32 v0 v0 v0 s2";
  private static final String WRITE_MASK = "s_mov_b64 s2 s4";

  private final Program program = new Program(Targets.load("gfx1100", 64));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v_rcp_f32 v1 v0; wait va_vdst; v_mov_b32 v2 v1; v_mov_b32 v3 v1",
        "v_rcp_f32 v1 v0; v_rcp_f32 v2 v0; v_rcp_f32 v3 v0; v_mov_b32 v2 v1",
        // A branch skips what would end the hazard, or leads past the read.
        "v_rcp_f32 v1 v0; if 0; ds_load_b32 v2 v0 0; label 0; wait va_vdst; v_mov_b32 v2 v1",
        "if 0; v_rcp_f32 v1 v0; goto 1; label 0; v_mov_b32 v2 v1; label 1",
        // It comes round a loop, or is over before that.
        "label 0; wait va_vdst; v_mov_b32 v2 v1; v_rcp_f32 v1 v0; if 0",
        "label 0; v_mov_b32 v2 v1; v_rcp_f32 v1 v0; ds_load_b32 v3 v0 0; if 0",
        // Each of three steps is in another round.
        "label 0; wait sa_sdst; s_mov_b32 s8 s3; if 1; "
            + WRITE_MASK
            + "; goto 0; label 1; "
            + READ_MASK
            + "; goto 0",
        READ_MASK + "; s_mov_b32 s3 s4; s_mov_b32 s8 s2; wait sa_sdst; s_mov_b32 s8 s3",
        "v_mov_b32 v0 s2; " + WRITE_MASK + "; s_mov_b32 s8 s2",
        READ_MASK
            + "; "
            + WRITE_MASK
            + "; v_rcp_f32 v1 v0; wait va_vdst sa_sdst; v_or_b32 v2 s2 v1",
        // Two registers, which must differ.
        "v_mov_b32 v1 v0; s_mov_b64 exec s2; v_mov_b32 v2 v0; wait va_vdst; v_or_b32 v3 v1 v2",
        "v_mov_b32 v1 v0; s_mov_b64 exec s2; v_mov_b32 v1 v0; v_or_b32 v3 v1 v1",
      })
  void fixesWhatSomePathNeeds(String code) {
    List<String> expected = List.of(code.split("; ", -1));

    assertThat(fixed(expected)).isEqualTo(expected);
  }

  /** Each round carries the hazard one loop further back, more often than rounds are exact. */
  @Test
  void assumesTheWorstWhereLoopsDoNotSettle() {
    List<String> code =
        new ArrayList<>(
            List.of("goto 20", "label 0", "wait va_vdst", "v_mov_b32 v2 v1", "goto 21"));
    for (int label = 1; label < 20; label++) {
      code.addAll(List.of("label " + label, "goto " + (label - 1)));
    }
    code.addAll(List.of("label 20", "v_rcp_f32 v1 v0", "goto 19", "label 21"));

    assertThat(fixed(code)).isEqualTo(code);
  }

  private List<String> fixed(List<String> code) {
    List<String> bare = code.stream().filter(line -> !line.startsWith("wait")).toList();
    bare.forEach(line -> add(line.split(" ", -1)));
    new HazardFixer(program, new MachineEmitter(program)).fix();
    InstructionList out = program.code();
    List<String> lines = new ArrayList<>();
    for (int at = 0, next = 0; at < out.size(); at++) {
      boolean isFix = out.opcode(at) >= 0 && out.info(at).name().equals("s_waitcnt_depctr");
      lines.add(isFix ? describeWait(out, at) : bare.get(next++));
    }
    return lines;
  }

  private String describeWait(InstructionList out, int at) {
    StringBuilder text = new StringBuilder("wait");
    for (int i = 0; i < out.operandCount(at); i++) {
      text.append(program.bits(out.operand(at, i)) == 0 ? " " + out.info(at).operandName(i) : "");
    }
    return text.toString();
  }

  private void add(String[] words) {
    int kind = List.of("label", "goto", "if").indexOf(words[0]);
    if (kind >= 0) {
      int[] opcodes = {InstructionList.LABEL, InstructionList.GO_TO, InstructionList.IF_SCC_SET};
      program.newLabel();
      program.code().addLabelled(opcodes[kind], Integer.parseInt(words[1]));
      return;
    }
    List<InstructionInfo> infos = program.hardware.instructions();
    int opcode = infos.stream().map(InstructionInfo::name).toList().indexOf(words[0]);
    int[] operands = new int[infos.get(opcode).operandCount()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = operand(i + 1 < words.length ? words[i + 1] : "0", infos.get(opcode).dwords(i));
    }
    program.code().add(opcode, 0, operands, 0, operands.length);
  }

  private int operand(String text, int dwords) {
    return switch (text.charAt(0)) {
      case 'e' -> program.exec;
      case 's' -> Operand.register(Integer.parseInt(text.substring(1)), dwords);
      case 'v' ->
          Operand.register(Operand.FIRST_VGPR + Integer.parseInt(text.substring(1)), dwords);
      default -> program.constant(Long.parseLong(text), dwords);
    };
  }
}
