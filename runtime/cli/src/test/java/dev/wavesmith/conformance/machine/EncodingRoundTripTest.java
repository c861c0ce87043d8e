package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.conformance.machine.Samples.Input;
import dev.wavesmith.conformance.machine.Samples.Sample;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EncodingRoundTripTest {
  @ParameterizedTest
  @MethodSource("dev.wavesmith.conformance.machine.Samples#targets")
  void everyFormDecodesToWhatWasPacked(InstructionSet isa) {
    List<Sample> samples = Samples.of(isa);

    assertThat(samples.size()).isAtLeast(isa.hardware().instructions().size());
    for (Sample sample : samples) {
      Decoded decoded = isa.decoder().decode(sample.code(), 0);
      String name = sample.form().mnemonic();
      assertWithMessage(name).that(decoded.form()).isEqualTo(sample.form());
      assertWithMessage(name).that(decoded.end()).isEqualTo(sample.words().size());
      assertWithMessage(name).that(inputs(decoded)).isEqualTo(sample.inputs());
    }
  }

  private static List<Input> inputs(Decoded decoded) {
    List<Input> inputs = new ArrayList<>();
    for (int i = 0; i < decoded.info().operandCount(); i++) {
      int operand = decoded.operand(i);
      inputs.add(
          new Input(
              Operand.isConstant(operand) ? Operand.withIndex(operand, 0) : operand,
              decoded.value(i)));
    }
    return inputs;
  }
}
