package dev.wavesmith.api;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.ModuleInfo;
import dev.wavesmith.ModuleInfo.Constant;
import dev.wavesmith.ModuleInfo.EntryPoint;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.SourceLine;
import dev.wavesmith.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModuleInfoTest {
  private static final byte[] CONSTANTS =
      Shaders.glsl(
          """
          layout(constant_id = 1) const bool FAST = true;
          layout(constant_id = 2) const int STEP = -2;
          layout(constant_id = 7) const double SCALE = 1.5;
          layout(binding = 0) buffer Data { double data[]; };
          void main() { data[0] = FAST ? data[STEP + 4] * SCALE : 0; }
          """);

  @Test
  void listsTheConstants() {
    assertThat(ModuleInfo.of(CONSTANTS).constants())
        .containsExactly(
            new Constant(1, "FAST", "bool", 1),
            new Constant(2, "STEP", "i32", 0xffff_fffeL),
            new Constant(7, "SCALE", "f64", Double.doubleToLongBits(1.5)));
  }

  @Test
  void aTypedValueIsItsLiteral() {
    ShaderCompiler typed =
        Shaders.COMPILER
            .withSpecialization(1, true)
            .withSpecialization(2, -3)
            .withSpecialization(7, 1e-9);
    ShaderCompiler bits =
        Shaders.COMPILER
            .withSpecializationBits(2, 0xffff_fffdL)
            .withSpecializationBits(7, Double.doubleToLongBits(1e-9));
    assertThat(typed.compile(CONSTANTS).elf()).isEqualTo(bits.compile(CONSTANTS).elf());
    assertThat(typed.compile(CONSTANTS).elf())
        .isNotEqualTo(Shaders.COMPILER.compile(CONSTANTS).elf());
    assertThrows(CompileException.class, () -> typed.withSpecialization(2, 0.5).compile(CONSTANTS));
  }

  @Test
  void listsTheEntryPointsOfEveryStage() {
    byte[] module =
        Shaders.assembly(
            """
            OpCapability Shader OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %a "shade" OpEntryPoint GLCompute %b "sum"
            """);
    assertThat(ModuleInfo.of(module).entryPoints())
        .containsExactly(
            new EntryPoint("shade", "Fragment", false), new EntryPoint("sum", "GLCompute", true))
        .inOrder();
    assertThrows(CompileException.class, () -> ModuleInfo.of(new byte[7]));
  }

  @Test
  void anErrorHasItsInstructionAndItsLine() {
    byte[] module =
        Shaders.glsl(
            """
            layout(binding = 0) buffer Data { float data[]; };
            void main() {
              data[0] = data[1] + 1;
              data[2] = -data[3];
            }
            """);
    IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int negate = 4 << 16 | 127;
    int at =
        IntStream.range(0, words.limit())
            .filter(i -> words.get(i) == negate)
            .findFirst()
            .orElseThrow();
    words.put(at, 4 << 16 | 207);
    CompileException error =
        assertThrows(UnsupportedFeatureException.class, () -> Shaders.COMPILER.compile(module));
    assertThat(error.place())
        .hasValue(
            new CompileException.Place(at, "OpDPdx", Optional.of(new SourceLine("test.comp", 5))));
    assertThat(error).hasMessageThat().startsWith("test.comp:5: OpDPdx is not supported");
  }
}
