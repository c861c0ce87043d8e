package dev.wavesmith.core.llvm;

/** The generated LLVM rules of a target. */
public interface LlvmSelector {
  int NO_MATCH = -2;

  /** Emits the first rule that matches a NIR value, and gives its handle or {@link #NO_MATCH}. */
  int translate(int value);
}
