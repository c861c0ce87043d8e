package dev.wavesmith.emulator.rules;

import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.emulator.interpreter.Interpreter;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import dev.wavesmith.emulator.machine.Emulator;
import dev.wavesmith.emulator.object.Kernel;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Runs a probe's code on the strict emulator and its text on the interpreter, and compares.
 *
 * <p>Binding 0 has columns of inputs and 1 the results, with a row for each invocation. Binding 2
 * is random data, whose address is also a push constant; 3 is an image and 5 a texel buffer of that
 * data, 4 an array of the first and third buffers, and 6 a sampler.
 */
final class ProbeRunner {
  static final int ROW_BYTES = 16;
  static final int DATA_ROW_BYTES = 64;
  static final int ADDRESS_AT = 64;
  static final int ZERO_AT = 72;
  static final int PUSH_BYTES = 80;

  private static final int ROWS = 256;
  static final int COLUMN_BYTES = ROWS * ROW_BYTES;

  private static final long STEP_LIMIT = 100_000;

  /** What the interpreter gives where a meaning is undefined. */
  private static final long UNDEFINED = 0xbad0_bad5_dead_beefL;

  private final NirBuilder builder = new NirBuilder();
  private final Nir nir = new Nir(Ops.TABLE);

  /** Fails if the two differ. */
  void compare(Probe probe, Kernel kernel, long seed) {
    ComputeJob expected = job(probe, kernel, seed);
    ComputeJob actual = job(probe, kernel, seed);
    builder.start(nir, Builder.Mode.VERBATIM);
    Interpreter.run(
        kernel.isa(), NirParser.parse(probe.text(), builder), nir, expected, STEP_LIMIT);
    Emulator.run(kernel, actual, STEP_LIMIT, null);
    int differs = Arrays.mismatch(memory(expected, 2).bytes(), memory(actual, 2).bytes());
    if (differs >= 0) {
      throw new AssertionError("the data differ at byte " + differs);
    }
    ByteBuffer meant = memory(expected, 1).view();
    ByteBuffer found = memory(actual, 1).view();
    for (int at = 0; at < COLUMN_BYTES; at += Long.BYTES) {
      if (!agree(probe, meant.getLong(at), found.getLong(at))) {
        StringBuilder inputs = new StringBuilder();
        for (int column = 0; column < probe.columns().size(); column++) {
          inputs.append(
              " %#x".formatted(memory(actual, 0).view().getLong(column * COLUMN_BYTES + at)));
        }
        throw new AssertionError(
            "row %d is %#x and not %#x; the inputs in that row are%s"
                .formatted(at / ROW_BYTES, found.getLong(at), meant.getLong(at), inputs));
      }
    }
  }

  private static boolean agree(Probe probe, long meant, long found) {
    int width = probe.resultWidth();
    if (meant == found || (width != 0 && meant == (UNDEFINED & Bits.ones(width)))) {
      return true;
    } else if (probe.tolerance() == Probe.BITS) {
      return false;
    }
    return Double.isNaN(Floats.value(width, meant))
        ? Double.isNaN(Floats.value(width, found))
        : meant - found <= probe.tolerance() && meant - found >= -probe.tolerance();
  }

  private static Memory memory(ComputeJob job, int binding) {
    return ((Resource.Buffer) job.bindings().get(binding).elements().get(0)).memory();
  }

  private static ComputeJob job(Probe probe, Kernel kernel, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Memory inputs = junk(random, probe.columns().size() * COLUMN_BYTES);
    ByteBuffer view = inputs.view();
    for (int at = 0; at < inputs.size(); at += ROW_BYTES) {
      Probe.Column column = probe.columns().get(at / COLUMN_BYTES);
      int width = Math.min(column.width(), Long.SIZE);
      // The bits above a narrow value stay junk.
      view.putLong(
          at, (view.getLong(at) & ~Bits.ones(width)) | column.numbers().draw(random, width));
    }
    Memory data = junk(random, ROWS * DATA_ROW_BYTES);
    if (ProbeImages.reachesTexels(probe) || probe.text().contains("how: by_f")) {
      ProbeImages.tame(data);
    }
    Memory pushed = junk(random, PUSH_BYTES);
    pushed.view().putInt(ZERO_AT, 0);
    return new ComputeJob(
        new Shader(new byte[0]),
        new PushConstants(pushed, Map.of(ADDRESS_AT, data)),
        List.of(
            Binding.storage(0, inputs),
            Binding.storage(1, new Memory(COLUMN_BYTES)),
            Binding.storage(2, data),
            new Binding(
                0,
                3,
                DescriptorType.STORAGE_IMAGE,
                List.of(ProbeImages.image(probe, data, random))),
            new Binding(
                0,
                4,
                DescriptorType.STORAGE_BUFFER,
                List.of(new Resource.Buffer(inputs), new Resource.Buffer(data))),
            new Binding(
                0,
                5,
                DescriptorType.STORAGE_TEXEL_BUFFER,
                List.of(new Resource.TexelBuffer(data, ProbeImages.format(probe), ROWS - 9))),
            new Binding(
                0, 6, DescriptorType.SAMPLER, List.of(new Resource.Sampling(ProbeImages.SAMPLER)))),
        ROWS / kernel.isa().hardware().waveSize(),
        1,
        1);
  }

  private static Memory junk(SplittableRandom random, int bytes) {
    Memory memory = new Memory(bytes);
    random.nextBytes(memory.bytes());
    return memory;
  }
}
