package dev.wavesmith.reliability;

import dev.wavesmith.CompileException;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Disassembles code objects, and runs them on a script's resources and as {@code run} does. */
final class CodeObjectMutations implements Mutations {
  private static final List<Integer> EDGES =
      List.of(
          0,
          1,
          2,
          3,
          64,
          255,
          1025,
          65536,
          1 << 20,
          1 << 24,
          (1 << 28) - 4096,
          1 << 28,
          -1,
          -4,
          Integer.MAX_VALUE,
          Integer.MIN_VALUE);

  /** {@code contents} are those of the job's memories, which each run starts from. */
  private record Original(Scripts.Compiled compiled, Kernel kernel, List<byte[]> contents) {}

  private final List<Original> originals = new ArrayList<>();

  CodeObjectMutations() throws IOException {
    for (Scripts.Compiled compiled : Scripts.compiled()) {
      originals.add(
          new Original(
              compiled,
              new CodeObjectFile(compiled.codeObject()).kernels().get(0),
              compiled.job().memories().stream().map(memory -> memory.bytes().clone()).toList()));
    }
  }

  @Override
  public Mutant mutant(SplittableRandom random) {
    Original original = TextMutator.any(originals, random);
    Memory object = new Memory(original.compiled().codeObject().clone());
    do {
      change(object.view(), random);
    } while (random.nextInt(3) == 0);
    byte[] bytes =
        Arrays.copyOf(
            object.bytes(),
            random.nextInt(50) == 0 ? random.nextInt(object.size()) : object.size());
    return new Mutant(
        Devices.id(original.compiled().compiler()) + ".hsaco",
        bytes,
        () -> {
          boolean isListed = works(() -> Disassembler.disassemble(bytes));
          works(() -> launch(original.kernel(), bytes));
          return works(() -> dispatch(original, bytes)) && isListed;
        });
  }

  private static void change(ByteBuffer object, SplittableRandom random) {
    int at = place(object, random);
    int dword = at & -Integer.BYTES;
    switch (random.nextInt(8)) {
      case 0 -> object.put(at, (byte) random.nextInt());
      case 1 -> object.put(at, (byte) (object.get(at) + random.nextInt(-4, 5)));
      case 2, 3 -> object.putInt(dword, TextMutator.any(EDGES, random));
      case 4 -> object.putInt(dword, object.getInt(place(object, random) & -Integer.BYTES));
      default -> object.put(at, (byte) (object.get(at) ^ 1 << random.nextInt(Byte.SIZE)));
    }
  }

  /** Padding, which repeats one dword, is mostly passed over. */
  private static int place(ByteBuffer object, SplittableRandom random) {
    while (true) {
      int at = random.nextInt(object.limit() - 2 * Integer.BYTES);
      if (object.getInt(at) != object.getInt(at + Integer.BYTES) || random.nextInt(8) == 0) {
        return at;
      }
    }
  }

  private static boolean works(Runnable use) {
    try {
      use.run();
      return true;
    } catch (CompileException | DeviceFault refusal) {
      return false;
    }
  }

  private static void dispatch(Original original, byte[] bytes) {
    List<Memory> memories = original.compiled().job().memories();
    for (int i = 0; i < memories.size(); i++) {
      memories.get(i).view().put(original.contents().get(i));
    }
    Scripts.device(original.compiled().compiler()).run(bytes, original.compiled().job());
  }

  /** A shader's descriptors are values, so they are null here. */
  private static void launch(Kernel original, byte[] bytes) {
    Grid size =
        original.workgroupSize().isEmpty() ? new Grid(1, 1, 1) : Grid.of(original.workgroupSize());
    Launch.of(size, size)
        .run(
            new CodeObjectFile(bytes).kernel(original.name()),
            original.arguments().stream()
                .filter(argument -> !argument.valueKind().startsWith("hidden_"))
                .filter(argument -> !argument.typeName().isEmpty())
                .map(argument -> KernelArgument.value(new byte[argument.bytes()]))
                .toList(),
            Scripts.STEP_LIMIT,
            null);
  }
}
