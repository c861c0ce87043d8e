package dev.wavesmith.reliability;

import dev.wavesmith.CompileException;
import dev.wavesmith.KernelInfo;
import dev.wavesmith.ModuleInfo;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.frontend.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Compiles the modules of the scripts, and with tools those of the corpora. */
final class SpirvMutations implements Mutations {
  /** Piglit's modules are many and alike, so only one in so many is taken. */
  private static final int PIGLIT_STEP = 6;

  private static final int USES = 16;

  private final List<SpirvMutator> originals = new ArrayList<>();

  SpirvMutations() throws IOException {
    ofScripts().forEach(module -> originals.add(new SpirvMutator(module)));
    if (Campaign.hasTools()) {
      addCorpus("bench", 1);
      addCorpus("darktable", 1);
      addCorpus("piglit-opencl", PIGLIT_STEP);
    }
  }

  static List<byte[]> ofScripts() throws IOException {
    List<Path> scripts = new ArrayList<>();
    for (Path script : Scripts.paths()) {
      if (!Files.readString(script).contains("#include")) {
        scripts.add(script);
      }
    }
    return Modules.ofScripts(scripts);
  }

  private void addCorpus(String set, int step) throws IOException {
    List<Path> files = Environment.files(Environment.cached("corpus/" + set), ".spv");
    for (int i = 0; i < files.size(); i += step) {
      originals.add(new SpirvMutator(Files.readAllBytes(files.get(i))));
    }
  }

  @Override
  public Mutant mutant(SplittableRandom random) {
    byte[] module = TextMutator.any(originals, random).mutant(random);
    ShaderCompiler compiler = TextMutator.any(Scripts.COMPILERS, random);
    int use = random.nextInt(USES);
    return new Mutant(Devices.id(compiler) + ".spv", module, () -> compiles(compiler, module, use));
  }

  /** Most mutants are only compiled. */
  private static boolean compiles(ShaderCompiler compiler, byte[] module, int use) {
    try {
      switch (use) {
        case 0 -> compiler.statistics(module);
        case 1 -> compiler.explain(module);
        case 2 -> compiler.nir(module);
        case 3 -> compiler.llvm(module);
        case 4 -> ModuleInfo.of(module);
        case 5, 6 -> compiler.withChecks(true).compile(module);
        default -> compiler.compile(module).kernels().forEach(KernelInfo::newArguments);
      }
      return true;
    } catch (CompileException refusal) {
      return false;
    }
  }
}
