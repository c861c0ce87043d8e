package dev.wavesmith.generator.audit.claim;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.core.tools.Toolbox;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generated.tools.Toolboxes;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.Sample;
import dev.wavesmith.generator.nir.Opcodes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The audit's formulas and the generated bodies come from the same meanings, and must give the same
 * results and stores for random operands in a whole wave. This module is the first to have both.
 */
final class GeneratedJavaAgreesTest {
  private static final int ROUNDS = 24;
  private static final int MAX_TRIES = 20_000;
  private static final int CHANNEL_SETS = 16;

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void theMeaningsOfOneTargetAgree() throws IOException {
    compareAll(1);
  }

  @Test
  @Tag("conformance")
  void everyMeaningAgrees() throws IOException {
    compareAll(Integer.MAX_VALUE);
  }

  private void compareAll(int targets) throws IOException {
    Model model =
        Definitions.check(
            Definitions.read(Path.of(System.getProperty("wavesmith.root"), "isa-defs")));
    Opcodes opcodes = new Opcodes(model);
    for (Target target :
        model.targets().stream().filter(Target::ownsCode).limit(targets).toList()) {
      Library library = new Library(model, target);
      Toolbox toolbox = Toolboxes.load(target.processor(), target.waveSize());
      for (Model.Operation op : model.operations()) {
        Signature signature = op.signature();
        if (op.meaning() != null || target.intrinsics().containsKey(signature)) {
          compare(
              library, signature, lanes -> toolbox.runOperation(opcodes.number(signature), lanes));
        }
      }
      for (int i = 0; i < target.instructions().size(); i++) {
        int opcode = i;
        if (target.instructions().get(i).meaning() != null) {
          compare(
              library,
              target.instructions().get(i).signature(),
              lanes -> toolbox.runInstruction(opcode, lanes));
        }
      }
    }
  }

  private void compare(Library library, Signature signature, Predicate<Lanes> body) {
    Wave wave = new Wave(library);
    State state = new State(wave, Reading.Side.SPECIFICATION);
    State.Applied applied =
        state.apply(
            signature,
            signature.parameters().stream().map(p -> wave.unknown(p.name(), p.width())).toList());
    List<Term> results = new ArrayList<>();
    applied.results().stream()
        .map(value -> value.at(wave.own))
        .forEach(
            term -> results.addAll(term.width() > Long.SIZE ? term.arguments() : List.of(term)));
    Term counts =
        state.needs.stream().map(State.Need::claim).reduce(wave.f.truth(true), wave.f::and);
    for (Term result : applied.meaning().results()) {
      counts = wave.f.and(counts, wave.f.not(applied.reading().isUndefined(result)));
    }
    List<Term> roots = new ArrayList<>(results);
    roots.add(counts);
    state
        .memory
        .stores()
        .forEach(store -> roots.addAll(List.of(store.guard(), store.address(), store.value())));
    if (library.contract(signature).given().is(0)) {
      return;
    }
    Evaluator formulas = new Evaluator(roots);
    Evaluator filter = new Evaluator(List.of(counts));

    int rounds = 0;
    for (int tries = 0; rounds < ROUNDS && tries < MAX_TRIES; tries++) {
      RandomWave lanes = new RandomWave(library, signature);
      filter.run(lanes);
      if (filter.value(counts) != 0) {
        rounds++;
        formulas.run(lanes);
        assertThat(body.test(lanes.filled())).isTrue();
        List<Long> wanted = new ArrayList<>();
        state.memory.stores().stream()
            .filter(store -> formulas.value(store.guard()) != 0)
            .forEach(
                store ->
                    wanted.addAll(
                        List.of(
                            (long) lanes.spaces.indexOf(store.space()),
                            formulas.value(store.address()),
                            (long) store.bytes(),
                            formulas.value(store.value()))));
        for (int row = 0; row < results.size(); row++) {
          wanted.add(formulas.value(results.get(row)));
          lanes.seen.add(lanes.out[row][lanes.own]);
        }
        assertWithMessage("%s in a wave of %s", signature, wave.size)
            .that(lanes.seen)
            .isEqualTo(wanted);
      }
    }
    // No state suits an exchange with the other half of a wave that has none, and few suit an
    // image's shape.
    assertWithMessage("rounds of %s", signature)
        .that(rounds)
        .isAtLeast(wave.size < Long.SIZE ? 0 : ROUNDS / 8);
  }

  /** One state of a wave, as both sides see it. Every value is a function of a seed and a place. */
  private final class RandomWave extends Lanes implements Evaluator.Inputs {
    final List<Long> seen = new ArrayList<>();
    final List<String> spaces;
    final int own;
    private final long seed = random.nextLong();
    private final Signature signature;
    private final int size;

    RandomWave(Library library, Signature signature) {
      this.signature = signature;
      spaces = library.enumerations.get("Space");
      size = library.waveSize;
      own = random.nextInt(size);
      running = 1L << own;
      exec = (Sample.draw(random, size) & Bits.ones(size)) | running;
      nextPc = random.nextLong();
    }

    private long at(String name, long place, int width) {
      return Sample.draw(new SplittableRandom(seed + 1_000_003L * name.hashCode() + place), width)
          & Bits.ones(width);
    }

    private long operand(String name, long lane, int width) {
      for (Signature.Parameter p : signature.parameters()) {
        if (name.split("\\.", -1)[0].equals(p.name())
            && (p.isConstant() || p.place() == Place.UNIFORM)) {
          int choices = p.name().equals("channels") ? CHANNEL_SETS : p.members().size();
          return choices == 0 ? at(name, 0, width) : at(name, 0, width) % choices;
        }
      }
      return at(name, lane, width);
    }

    RandomWave filled() {
      int row = 0;
      for (Signature.Parameter parameter : signature.parameters()) {
        boolean isWide = parameter.width() > Long.SIZE;
        for (int i = 0; i < rows(parameter.width()); i++) {
          String name = isWide ? parameter.name() + "." + i : parameter.name();
          in[row++] =
              IntStream.range(0, size)
                  .mapToLong(lane -> operand(name, lane, isWide ? Integer.SIZE : parameter.width()))
                  .toArray();
        }
      }
      Arrays.setAll(out, unused -> new long[size]);
      return this;
    }

    @Override
    public long value(Term unknown, long argument) {
      String name = unknown.name();
      if (spaces.contains(name)) {
        return at(name, argument, Byte.SIZE);
      } else if (unknown.arguments().size() > 1) {
        return at(name, argument, unknown.width());
      } else if (name.endsWith(" next_pc")) {
        return nextPc;
      }
      return switch (name) {
        case "lane_id", "other_lane" -> own;
        case "exec" -> exec;
        default -> operand(name, unknown.arguments().isEmpty() ? own : argument, unknown.width());
      };
    }

    @Override
    public int error(Term approximation, long argument) {
      return 0;
    }

    @Override
    public long load(int lane, int space, long address, int bytes, int accessBytes) {
      long value = 0;
      for (int i = 0; i < bytes; i++) {
        value |= at(spaces.get(space), address + i, Byte.SIZE) << (Byte.SIZE * i);
      }
      return value;
    }

    @Override
    public void store(int lane, int space, long address, int bytes, int accessBytes, long value) {
      seen.addAll(List.of((long) space, address, (long) bytes, value));
    }

    @Override
    public long texels(String function, int part, long... dwords) {
      return at(
          Reading.texelFunction(function, part, dwords.length),
          Evaluator.mixed(Arrays.stream(dwords)),
          function.equals("texel_bytes") ? Integer.SIZE : Long.SIZE);
    }

    @Override
    public void jump(long address) {}

    @Override
    public void halt() {}

    @Override
    public void synchronize() {}
  }
}
