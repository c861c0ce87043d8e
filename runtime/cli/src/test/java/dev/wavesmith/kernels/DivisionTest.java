package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.conformance.Devices;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A kernel's quotients hold over the whole range of floats, and its remainders are exact. */
class DivisionTest {
  @Test
  void agreesWithJava() {
    KernelText kernel = new KernelText();
    kernel.declarations.append("%pair = OpTypeVector %f32 2\n");
    kernel.add("%both = OpBitcast %pair %input");
    kernel.add("%x = OpCompositeExtract %f32 %both 0");
    kernel.add("%y = OpCompositeExtract %f32 %both 1");
    for (String opcode : List.of("OpFDiv", "OpFRem", "OpFMod")) {
      kernel.add("%$ = $ %f32 %x %y", opcode, opcode);
      kernel.add("%wide$ = OpFConvert %f64 %$", opcode, opcode);
      kernel.add("%bits$ = OpBitcast %i64 %wide$", opcode, opcode);
      kernel.store("%bits" + opcode);
    }
    long[] inputs =
        new SplittableRandom(1).longs(500).map(bits -> bits & 0xff7fffff_ff7fffffL).toArray();
    long[] found = kernel.run(Devices.compiler(), inputs);

    for (int row = 0; row < inputs.length; row++) {
      float x = Float.intBitsToFloat((int) inputs[row]);
      float y = Float.intBitsToFloat((int) (inputs[row] >> Integer.SIZE));
      double quotient = Double.longBitsToDouble(found[3 * row]);
      float rest = x % y;
      assertWithMessage("%s / %s is %s", x, y, quotient)
          .that(
              quotient == x / y
                  || Math.abs(quotient - (double) x / y)
                      <= 2.5 * Math.min(Math.ulp(x / y), Math.ulp(Float.MAX_VALUE)))
          .isTrue();
      assertThat(Double.longBitsToDouble(found[3 * row + 1])).isEqualTo((double) rest);
      assertThat(Double.longBitsToDouble(found[3 * row + 2]))
          .isEqualTo((double) Math.copySign(rest != 0 && (x < 0) != (y < 0) ? rest + y : rest, y));
    }
  }
}
