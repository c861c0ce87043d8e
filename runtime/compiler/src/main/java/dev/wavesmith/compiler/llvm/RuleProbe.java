package dev.wavesmith.compiler.llvm;

import dev.wavesmith.core.llvm.LlvmEmitter;
import dev.wavesmith.core.llvm.LlvmSelector;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.Ops;

/** Tells lowering which instructions LLVM takes as they are. */
final class RuleProbe implements LlvmEmitter {
  private final LlvmSelector rules;
  private Nir nir = new Nir(Ops.TABLE);

  RuleProbe(Target target) {
    rules = target.llvm(this);
  }

  boolean hasRule(Nir body, int value) {
    nir = body;
    return rules.translate(value) != LlvmSelector.NO_MATCH;
  }

  @Override
  public Nir nir() {
    return nir;
  }

  @Override
  public boolean isOnlyAsking() {
    return true;
  }

  /** That is only known once the whole body is there. */
  @Override
  public boolean isUniform(int value) {
    return false;
  }

  @Override
  public int use(int value) {
    throw emits();
  }

  @Override
  public int constant(int width, long bits) {
    throw emits();
  }

  @Override
  public int as(String type, int handle) {
    throw emits();
  }

  @Override
  public int emit(String type, String text, int... operands) {
    throw emits();
  }

  private static IllegalStateException emits() {
    return new IllegalStateException("a rule emitted code when it was only asked");
  }
}
