package dev.wavesmith.conformance.spirv;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.LavapipeDevice;
import dev.wavesmith.conformance.spirv.RowShader.Spread;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;
import java.util.List;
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

  /** These round a few times. */
  private static final String INEXACT =
      "OpF(Div|Rem|Mod)|FMix|Fma|SmoothStep|Radians|Degrees|Fract|(Inverse)?Sqrt";

  /** Vulkan leaves these about 11 bits. */
  private static final String ROUGH = "A?(?i:sin|cos|tan)h?|Atan2|Pow|(Exp|Log)2?";

  @ParameterizedTest
  @MethodSource("dev.wavesmith.conformance.spirv.Form#all")
  void givesLavapipesValues(Form form) {
    SplittableRandom random = new SplittableRandom(form.toString().hashCode());
    long[][] rows =
        Stream.generate(() -> new Row(form, random).words).limit(ROWS).toArray(long[][]::new);
    long[][] expected = run(new LavapipeDevice(), form, Spread.DIVERGENT, rows);
    for (ShaderCompiler target : Devices.targetsFor(random.nextInt())) {
      for (Spread spread : List.of(Spread.DIVERGENT, Spread.UNIFORM)) {
        long[][] found = run(new EmulatedDevice(target), form, spread, rows);
        for (int row = 0; row < ROWS; row++) {
          for (int i = 0; i < form.results().size(); i++) {
            if (!agree(form, form.results().get(i), found[row][i], expected[row][i])) {
              assertWithMessage(
                      "%s on %s, %s, of %s gives %x and not %x"
                          .formatted(
                              form,
                              Devices.id(target),
                              spread,
                              Case.hex(rows[row]),
                              found[row][i],
                              expected[row][i]))
                  .fail();
            }
          }
        }
      }
    }
  }

  private static boolean agree(Form form, Shape type, long found, long expected) {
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

  private static long[][] run(ComputeDevice device, Form form, Spread spread, long[][] rows) {
    RowShader shader = form.shader();
    return shader.run(device, shader.spirv(spread), spread, rows, row -> true);
  }
}
