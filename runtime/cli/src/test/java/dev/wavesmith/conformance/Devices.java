package dev.wavesmith.conformance;

import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.InterpretedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The targets under test, with every checker on. The property {@code wavesmith.target} narrows
 * them: it is a regular expression for a processor, or for an id such as {@code gfx1100w64}. With
 * {@code wavesmith.backend=llvm} their code comes from LLVM.
 */
public final class Devices {
  private static final String FIRST = "gfx1100w32";
  private static final List<ShaderCompiler> TARGETS =
      select(System.getProperty("wavesmith.target", ".*"));

  private Devices() {}

  private static List<ShaderCompiler> select(String wanted) {
    Backend backend =
        Backend.valueOf(System.getProperty("wavesmith.backend", "native").toUpperCase(Locale.ROOT));
    List<ShaderCompiler> targets =
        ShaderCompiler.targets().stream()
            .map(processor -> ShaderCompiler.forTarget(processor).withBackend(backend))
            .flatMap(
                compiler ->
                    compiler.waveSizes().stream().map(compiler.withChecks(true)::withWaveSize))
            .filter(target -> target.target().matches(wanted) || id(target).matches(wanted))
            .sorted(Comparator.comparing(target -> !id(target).equals(FIRST)))
            .toList();
    if (targets.isEmpty()) {
      throw new IllegalArgumentException("no target matches '" + wanted + "'");
    }
    return targets;
  }

  public static String id(ShaderCompiler target) {
    return target.target() + "w" + target.waveSize();
  }

  public static List<ShaderCompiler> targets() {
    return TARGETS;
  }

  /** The first target and, in turn, one of the others: all inputs together then reach every one. */
  public static List<ShaderCompiler> targetsFor(long input) {
    return TARGETS.size() == 1
        ? TARGETS
        : List.of(compiler(), TARGETS.get(1 + Math.floorMod(input, TARGETS.size() - 1)));
  }

  /** One target in turn, with LLVM's back end, which is too slow to run each input on several. */
  public static ShaderCompiler llvmFor(long input, boolean needsImages) {
    List<ShaderCompiler> able = needsImages ? targetsWithImages() : TARGETS;
    return able.get(Math.floorMod(input, able.size())).withBackend(Backend.LLVM);
  }

  /** All but the compute-only processors, gfx942 and its successors. */
  public static boolean hasImages(String processor) {
    return !processor.matches("gfx9[45].");
  }

  public static List<ShaderCompiler> targetsWithImages() {
    return TARGETS.stream().filter(target -> hasImages(target.target())).toList();
  }

  /** The first target. */
  public static ShaderCompiler compiler() {
    return TARGETS.get(0);
  }

  public static ComputeDevice interpreter() {
    return new InterpretedDevice(compiler());
  }
}
