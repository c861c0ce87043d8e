package dev.wavesmith.compiler.llvm;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.compiler.opt.Optimizer;
import dev.wavesmith.generated.machine.Target;

/** The LLVM IR of one code object, as text. */
public final class LlvmModule {
  private final StringBuilder text = new StringBuilder();

  public LlvmModule(Target target, TargetId id) {}

  /** Lowers the optimiser's body and adds it, and returns the scratch bytes of an invocation. */
  public long add(Shader shader, ArgumentLayout layout, Optimizer optimizer) {
    throw new UnsupportedFeatureException("the definitions have no rules for LLVM");
  }

  public String text() {
    return text.toString();
  }
}
