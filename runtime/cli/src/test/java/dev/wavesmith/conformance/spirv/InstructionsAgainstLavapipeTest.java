package dev.wavesmith.conformance.spirv;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.LavapipeDevice;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Shader;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each arithmetic row of the SPIR-V tables, in each width, on uniform and on divergent operands.
 */
@Tag("conformance")
class InstructionsAgainstLavapipeTest {
  private static final int ROWS = 128;
  private static final int DIVERGENT = 64;
  private static final int UNIFORM = 1;

  /** These round a few times. */
  private static final String INEXACT =
      "OpF(Div|Rem|Mod)|FMix|Fma|SmoothStep|Radians|Degrees|Fract|(Inverse)?Sqrt";

  /** Vulkan leaves these about 11 bits. */
  private static final String ROUGH = "A?(?i:sin|cos|tan)h?|Atan2|Pow|(Exp|Log)2?";

  @ParameterizedTest
  @MethodSource("dev.wavesmith.conformance.spirv.Form#all")
  void givesLavapipesValues(Form form) {
    SplittableRandom random = new SplittableRandom(form.toString().hashCode());
    List<Row> rows = Stream.generate(() -> new Row(form, random)).limit(ROWS).toList();
    LongBuffer expected = run(new LavapipeDevice(), form, DIVERGENT, rows);
    for (ShaderCompiler target : Devices.targetsFor(random.nextInt())) {
      for (int workgroupSize : List.of(DIVERGENT, UNIFORM)) {
        LongBuffer found = run(new EmulatedDevice(target), form, workgroupSize, rows);
        for (int at = 0; at < expected.limit(); at++) {
          if (at % Row.WORDS < form.results().size()
              && !agree(
                  form, form.results().get(at % Row.WORDS), found.get(at), expected.get(at))) {
            long[] operands = rows.get(at / Row.WORDS).words;
            assertWithMessage(
                    "%s on %s in workgroups of %d, of %x %x %x, gives %x and not %x"
                        .formatted(
                            form,
                            Devices.id(target),
                            workgroupSize,
                            operands[0],
                            operands[1],
                            operands[2],
                            found.get(at),
                            expected.get(at)))
                .fail();
          }
        }
      }
    }
  }

  private static boolean agree(Form form, Form.Scalar type, long found, long expected) {
    if (type.letter() != 'f' || found == expected) {
      return found == expected;
    }
    double ours = Floats.value(type.width(), found);
    double theirs = Floats.value(type.width(), expected);
    if (form.name().matches(Row.KEEPS_SPECIAL_VALUES)) {
      return Double.isNaN(ours) && Double.isNaN(theirs);
    }
    boolean isHalf = type.width() == 16;
    double share =
        form.name().matches(ROUGH)
            ? (isHalf ? 0x1p-6 : 0x1p-11)
            : form.name().matches(INEXACT) ? (isHalf ? 0x1p-5 : 0x1p-18) : 0;
    return Math.abs(ours - theirs) <= share * Math.max(1, Math.abs(theirs));
  }

  private static LongBuffer run(
      ComputeDevice device, Form form, int workgroupSize, List<Row> rows) {
    Memory operands = new Memory(ROWS * Row.WORDS * Long.BYTES);
    Memory results = new Memory(operands.size());
    LongBuffer words = operands.view().asLongBuffer();
    rows.forEach(row -> words.put(row.words));
    Source source =
        new Source(
            Language.SPIRV_ASSEMBLY,
            "form",
            form.assembly(workgroupSize),
            "main",
            "spv1.4",
            Map.of());
    device.run(
        new ComputeJob(
            new Shader(new ShadercTranslator().toSpirv(source)),
            PushConstants.NONE,
            List.of(Binding.storage(0, operands), Binding.storage(1, results)),
            ROWS / workgroupSize,
            1,
            1));
    return results.view().asLongBuffer();
  }
}
