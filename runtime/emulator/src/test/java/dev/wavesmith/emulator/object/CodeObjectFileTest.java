package dev.wavesmith.emulator.object;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.isa.DecodeException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CodeObjectFileTest {
  private static final int FLAGS_OFFSET = 48;

  private final byte[] elf =
      new TestKernel("s_endpgm").workgroupSize(8, 4, 1).memory(100, 12).elf();

  @Test
  void readsWhatTheWriterWrote() {
    Kernel kernel = new CodeObjectFile(elf).kernels().get(0);

    assertThat(kernel.name()).isEqualTo("main");
    assertThat(kernel.isa()).isSameInstanceAs(TestKernel.ISA);
    assertThat(kernel.workgroupSize()).containsExactly(8, 4, 1).inOrder();
    assertThat(kernel.arguments().get(0))
        .isEqualTo(new Argument("set0_binding0", "storage_buffer", "by_value", 0, 16));
    assertThat(kernel.code()).hasLength(128);
    assertThat(kernel.setting("shared_bytes")).isEqualTo(100);
    assertThat(kernel.setting("scratch_bytes")).isEqualTo(12);
    assertThat(kernel.setting("uses_scratch")).isEqualTo(1);
    assertThat(kernel.setting("argument_bytes")).isEqualTo(32);
    assertThat(kernel.setting("last_local_id_axis")).isEqualTo(1);
  }

  @Test
  void namesAnUnknownProcessor() {
    elf[FLAGS_OFFSET] = 0x7f;

    assertThat(assertThrows(DecodeException.class, () -> new CodeObjectFile(elf)))
        .hasMessageThat()
        .contains("flags 0x7f");
  }

  @Test
  void refusesAFileThatIsCutShort() {
    for (int length = 0; length < elf.length - 64; length += 7) {
      byte[] part = Arrays.copyOf(elf, length);
      assertThrows(DecodeException.class, () -> new CodeObjectFile(part));
    }
  }

  @Test
  void aChangedByteIsHarmlessOrRefused() {
    int refused = 0;
    for (int at = 0; at < elf.length; at++) {
      byte[] changed = elf.clone();
      changed[at] ^= (byte) 0x83;
      try {
        assertThat(new CodeObjectFile(changed).kernels()).hasSize(1);
      } catch (DecodeException expected) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(0);
  }
}
