package dev.wavesmith.conformance.spirv;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.conformance.spirv.RowShader.Spread;
import dev.wavesmith.emulator.EmulatedDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Some instructions on the same operands, each with what the specification says that it gives. */
final class Case {
  private static final int DIVERGENT_ROWS = Integer.getInteger("wavesmith.rows", 512);
  private static final int UNIFORM_ROWS = 24;

  /** Of a workgroup that is not full, so many lanes in 64 are active, besides its last. */
  private static final int[] ACTIVE_LANES = {32, 8, 60, 0};

  /** Gives one component of a result, counted column by column. */
  interface Reference {
    Expected of(Lane x, int component);
  }

  private record Result(Shape type, String instruction, Reference reference) {}

  final RowShader shader;
  private String name;
  private final List<Draw> draws;
  private final List<Result> results = new ArrayList<>();
  private final List<Spread> spreads = new ArrayList<>(List.of(Spread.DIVERGENT, Spread.UNIFORM));
  private int divergentRows = DIVERGENT_ROWS;
  private boolean isAcrossLanes;

  Case(String name, Shape... operands) {
    this.name = name;
    shader = new RowShader(List.of(operands));
    draws = new ArrayList<>(Collections.nCopies(operands.length, Draw.ANY));
  }

  Case named(String newName) {
    name = newName;
    return this;
  }

  Case drawing(Draw draw, int... operands) {
    Arrays.stream(operands).forEach(operand -> draws.set(operand, draw));
    return this;
  }

  Case with(Section section, String assembly) {
    shader.add(section, assembly);
    return this;
  }

  Case needing(String... capabilities) {
    Arrays.stream(capabilities).forEach(c -> with(Section.CAPABILITIES, "OpCapability " + c));
    return this;
  }

  Case extendedBy(String extension) {
    return with(Section.EXTENSIONS, "OpExtension \"" + extension + "\"");
  }

  /** For a reference that is slow. */
  Case usingFewRows() {
    divergentRows /= 4;
    return this;
  }

  /** Uniform operands, too, then meet a whole workgroup. */
  Case acrossLanes() {
    isAcrossLanes = true;
    divergentRows = ACTIVE_LANES.length * Spread.LANES;
    spreads.set(1, new Spread(Spread.LANES, true, false));
    return this;
  }

  Case alsoWithInactiveLanes() {
    spreads.add(new Spread(Spread.LANES, false, true));
    spreads.add(new Spread(Spread.LANES, true, true));
    return acrossLanes();
  }

  /** A value on the way, which is not checked. */
  Case let(String id, Object type, String instruction) {
    shader.compute(id, type, instruction);
    return this;
  }

  Case gives(Shape type, String instruction, Reference reference) {
    shader.result(type, instruction);
    results.add(new Result(type, instruction, reference));
    return this;
  }

  /** Adds a demand on each result so far. */
  Case alsoExpecting(Expected more) {
    results.replaceAll(
        result ->
            new Result(
                result.type(),
                result.instruction(),
                (x, k) -> new Expected.Both(result.reference().of(x, k), more)));
    return this;
  }

  /** Decorates the last result. */
  Case decorated(String decoration) {
    return with(Section.ANNOTATIONS, "OpDecorate %y" + (results.size() - 1) + " " + decoration);
  }

  void check(List<ShaderCompiler> targets) {
    for (Spread spread : spreads) {
      SplittableRandom random = new SplittableRandom((name + spreads.indexOf(spread)).hashCode());
      long[][] rows = rows(spread, random);
      boolean[] active = new boolean[rows.length];
      for (int row = 0; row < rows.length; row++) {
        active[row] =
            !spread.isGuarded()
                || row % Spread.LANES == Spread.LANES - 1
                || random.nextInt(Spread.LANES) < ACTIVE_LANES[row / Spread.LANES];
      }
      byte[] spirv = shader.spirv(spread);
      Expected[][] expected = null;
      for (ShaderCompiler target : targets) {
        if (expected == null || isAcrossLanes) {
          expected = expected(spread, rows, active, target.waveSize());
        }
        long[][] found =
            shader.run(new EmulatedDevice(target), spirv, spread, rows, row -> active[row]);
        compare(Devices.id(target) + ", " + spread, rows, expected, found);
      }
      if (spread.equals(Spread.DIVERGENT)) {
        requireEachResultIsConstrained(expected);
      }
    }
  }

  private long[][] rows(Spread spread, SplittableRandom random) {
    long[][] rows = new long[spread.workgroupSize() == 1 ? UNIFORM_ROWS : divergentRows][];
    for (int row = 0; row < rows.length; row++) {
      LongStream.Builder words = LongStream.builder();
      for (int i = 0; i < draws.size(); i++) {
        Shape type = shader.operands.get(i);
        for (int k = 0; k < type.scalars(); k++) {
          words.add(draws.get(i).next(type.component(), random));
        }
      }
      boolean repeats = spread.isUniform() && row % spread.workgroupSize() != 0;
      rows[row] = repeats ? rows[row - 1] : words.build().toArray();
    }
    return rows;
  }

  /** By row and word; null for a row that is not active. */
  private Expected[][] expected(Spread spread, long[][] rows, boolean[] active, int waveSize) {
    Lane[] lanes = new Lane[rows.length];
    Arrays.setAll(
        lanes,
        row ->
            active[row]
                ? new Lane(shader.operands, rows[row], lanes, row, waveSize, spread.isUniform())
                : null);
    Expected[][] expected = new Expected[rows.length][];
    Arrays.setAll(expected, row -> active[row] ? expectedOf(lanes[row]) : null);
    return expected;
  }

  private Expected[] expectedOf(Lane lane) {
    List<Expected> words = new ArrayList<>();
    for (Result result : results) {
      for (int k = 0; k < result.type().scalars(); k++) {
        words.add(result.reference().of(lane, k));
      }
    }
    return words.toArray(Expected[]::new);
  }

  private void compare(String where, long[][] rows, Expected[][] expected, long[][] found) {
    List<String> faults = new ArrayList<>();
    int first = 0;
    for (Result result : results) {
      String fault = null;
      for (int row = 0; row < rows.length && fault == null; row++) {
        for (int k = 0; expected[row] != null && k < result.type().scalars(); k++) {
          Expected wanted = expected[row][first + k];
          if (!wanted.admits(result.type(), found[row][first + k])) {
            fault =
                "%s %s, component %d in row %d (%s): %x is not %s"
                    .formatted(
                        result.type(),
                        result.instruction(),
                        k,
                        row,
                        hex(rows[row]),
                        found[row][first + k],
                        wanted);
          }
        }
      }
      if (fault != null) {
        faults.add(fault);
      }
      first += result.type().scalars();
    }
    assertWithMessage("%s on %s", name, where).that(faults).isEmpty();
  }

  /** A reference that nearly always leaves the value open would check nothing. */
  private void requireEachResultIsConstrained(Expected[][] expected) {
    int first = 0;
    for (Result result : results) {
      int word = first;
      assertWithMessage("%s: the rows that constrain %s", name, result.instruction())
          .that(Arrays.stream(expected).filter(row -> row[word] != Expected.ANYTHING).count())
          .isAtLeast(expected.length / 16);
      first += result.type().scalars();
    }
  }

  static String hex(long[] words) {
    return Arrays.stream(words).mapToObj(Long::toHexString).collect(Collectors.joining(" "));
  }

  @Override
  public String toString() {
    return name;
  }
}
