package dev.wavesmith.conformance.spirv;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Instructions in each width, on uniform and on divergent operands, against plain Java. */
class InstructionsAgainstSpecificationTest {
  static Stream<Case> cases() {
    return Stream.of(
            FloatModeCases.all(),
            PrecisionCases.all(),
            LinearAlgebraCases.all(),
            IntegerCases.all(),
            CompositeCases.all(),
            SubgroupCases.all(),
            AtomicCases.all(),
            FrameCases.all())
        .flatMap(cases -> cases)
        .filter(c -> c.toString().matches(System.getProperty("wavesmith.cases", ".*")));
  }

  /** On one target of each wave size, which differ from case to case. */
  @ParameterizedTest
  @MethodSource("cases")
  void givesTheSpecifiedValues(Case c) {
    c.check(Stream.of(32, 64).flatMap(size -> inTurn(c, size)).toList());
  }

  private static Stream<ShaderCompiler> inTurn(Case c, int waveSize) {
    List<ShaderCompiler> targets =
        Devices.targets().stream().filter(target -> target.waveSize() == waveSize).toList();
    return targets.isEmpty()
        ? Stream.empty()
        : Stream.of(targets.get(Math.floorMod(c.toString().hashCode(), targets.size())));
  }

  @ParameterizedTest
  @MethodSource("cases")
  @Tag("conformance")
  void givesThemOnEveryTarget(Case c) {
    c.check(Devices.targets());
  }
}
