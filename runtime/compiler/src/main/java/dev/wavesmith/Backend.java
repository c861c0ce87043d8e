package dev.wavesmith;

/** What turns optimised NIR into machine code. */
public enum Backend {
  /** Wavesmith's own code generator. */
  NATIVE,
  /** LLVM's optimiser, code generator and linker, which must be installed. */
  LLVM
}
