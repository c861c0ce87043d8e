import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Times the kernels of loops.cl, by the processor time of one thread. Argument: OBJECT. */
class TimeEmulator {
  private static final int WORK_ITEMS = 256;
  private static final int TURNS = 20_000;
  private static final int OPERATIONS_IN_A_TURN = 16;
  private static final int RUNS = 5;

  public static void main(String[] args) throws Exception {
    Launch launch = Launch.of(new Grid(WORK_ITEMS, 1, 1), new Grid(64, 1, 1));
    for (Kernel kernel : new CodeObjectFile(Files.readAllBytes(Path.of(args[0]))).kernels()) {
      long best = Long.MAX_VALUE;
      for (int run = 0; run < RUNS; run++) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        launch.run(
            kernel,
            List.of(KernelArgument.buffer(new byte[4 * WORK_ITEMS]), KernelArgument.value(TURNS)));
        best = Math.min(best, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
      }
      System.out.printf(
          "%s %s: %.0f million lane operations a second%n",
          kernel.isa().hardware().processor(),
          kernel.name(),
          1e3 * WORK_ITEMS * TURNS * OPERATIONS_IN_A_TURN / best);
    }
  }
}
