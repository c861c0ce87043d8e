package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.CodeObjectWriter;
import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.compiler.object.KernelCode;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds gfx1100's kernel descriptor against the one that llvm-mc makes from the same settings. */
@Tag("conformance")
class KernelDescriptorTest {
  private static final InstructionSet ISA = InstructionSet.of("gfx1100", 32);
  private static final Layout FIELDS = ISA.hardware().descriptor("kernel");

  @TempDir Path folder;

  /** {@code used} has the bits of the argument pointer and of the workgroup's x, y and z. */
  @ParameterizedTest
  @CsvSource({
    // used, size y, size z, shared, scratch, vgprs, code bytes; then user SGPRs, last axis,
    // prefetch
    "0b0000, 1, 1,     0,    0,   1,    4, 16, 0,  1",
    "0b0011, 4, 1,   100,    0,   8,  128, 15, 1,  1",
    "0b1001, 1, 2, 65536,   12,   9,  132, 15, 2,  2",
    "0b1111, 2, 2,     4, 4096, 256, 9000, 13, 2, 63",
  })
  void theWriterAgrees(
      String used,
      int y,
      int z,
      int shared,
      int scratch,
      int vgprs,
      int codeBytes,
      int userSgprs,
      int lastAxis,
      int prefetch)
      throws IOException {
    int bits = Integer.parseInt(used.substring(2), 2);
    Shader shader =
        new Shader(
            "main",
            List.of(8, y, z),
            8,
            shared,
            List.of(),
            new IntList(),
            ByteBuffer.allocate(0),
            null);
    CodeObjectWriter writer =
        new CodeObjectWriter(ISA.target(), TargetId.parse(ISA.hardware().processor()));
    IntList words = new IntList();
    words.fill(writer.paddedCodeBytes(codeBytes) / 4, 0);
    writer.add(
        shader,
        new ArgumentLayout(shader, ISA.hardware()),
        new EntryAbi(ISA.target(), bits, false),
        new KernelCode(words, 20, vgprs, scratch, 0, 0));
    byte[] ours = new CodeObjectFile(writer.finish()).kernels().get(0).descriptor();
    // The assembler leaves this field to the linker.
    FIELDS.set(ours, "entry_offset", 0);

    Map<String, Integer> settings = defaults();
    settings.put("group_segment_fixed_size", shared);
    settings.put("private_segment_fixed_size", scratch);
    settings.put("enable_private_segment", Integer.signum(scratch));
    settings.put("kernarg_size", 32);
    settings.put("next_free_vgpr", vgprs);
    settings.put("user_sgpr_count", userSgprs);
    settings.put("user_sgpr_kernarg_segment_ptr", bits & 1);
    settings.put("system_sgpr_workgroup_id_x", bits >> 1 & 1);
    settings.put("system_sgpr_workgroup_id_y", bits >> 2 & 1);
    settings.put("system_sgpr_workgroup_id_z", bits >> 3 & 1);
    settings.put("system_vgpr_workitem_id", lastAxis);
    settings.put("inst_pref_size", prefetch);
    assertAgree(ours, assemble(settings));
  }

  /** The fields that the writer leaves at their defaults. */
  @ParameterizedTest
  @CsvSource({
    "round_mode_32, float_round_mode_32, 3",
    "round_mode_16_64, float_round_mode_16_64, 3",
    "denormal_mode_32, float_denorm_mode_32, 0",
    "denormal_mode_16_64, float_denorm_mode_16_64, 0",
    "clamp_nan_to_zero, dx10_clamp, 0",
    "ieee_mode, ieee_mode, 1",
    "half_overflow_clamps, fp16_overflow, 1",
    "wgp_mode, workgroup_processor_mode, 0",
    "memory_ordered, memory_ordered, 0",
    "forward_progress, forward_progress, 0",
    "workgroup_info, system_sgpr_workgroup_info, 1",
    "uses_dynamic_stack, uses_dynamic_stack, 1",
    "dispatch_pointer, user_sgpr_dispatch_ptr, 1",
    "queue_pointer, user_sgpr_queue_ptr, 1",
    "dispatch_id, user_sgpr_dispatch_id, 1",
    "scratch_size, user_sgpr_private_segment_size, 1",
  })
  void eachOtherFieldAgrees(String field, String directive, int value) throws IOException {
    byte[] ours = FIELDS.create();
    FIELDS.set(ours, field, value);
    FIELDS.set(
        ours, "user_sgpr_count", ISA.hardware().table(EntryAbi.USER_SGPRS).getOrDefault(field, 0L));
    Map<String, Integer> settings = defaults();
    settings.put(directive, value);

    assertAgree(ours, assemble(settings));
  }

  /** Where Wavesmith's kernels differ from the assembler's defaults. */
  private static Map<String, Integer> defaults() {
    return new TreeMap<>(
        Map.of(
            "next_free_vgpr", 1,
            "next_free_sgpr", 20,
            "float_denorm_mode_32", 3,
            "ieee_mode", 0,
            "system_sgpr_workgroup_id_x", 0));
  }

  private byte[] assemble(Map<String, Integer> settings) throws IOException {
    StringBuilder text = new StringBuilder("main:\n.rodata\n.amdhsa_kernel main\n");
    settings.forEach((name, value) -> text.append(".amdhsa_%s %d\n".formatted(name, value)));
    return new Llvm(folder, ISA.hardware()).assemble(text + ".end_amdhsa_kernel\n", ".rodata");
  }

  private static void assertAgree(byte[] ours, byte[] theirs) {
    for (String field : FIELDS.fields().keySet()) {
      assertWithMessage(field).that(FIELDS.get(ours, field)).isEqualTo(FIELDS.get(theirs, field));
    }
    assertThat(ours).isEqualTo(theirs);
  }
}
