package dev.wavesmith.compiler.spirv;

/** What the reader refuses as too large. */
public final class Limits {
  public static final int MODULE_BYTES = 64 << 20;

  /** SPIR-V's own limit. */
  public static final int ID_BOUND = 4_194_303;

  /** SPIR-V's own limit. */
  public static final int TYPE_DEPTH = 255;

  public static final int CALL_DEPTH = 64;

  /** Those of an entry point, with those of each function once for each call. */
  public static final int INLINED_INSTRUCTIONS = 10_000_000;

  /** The components of one value. */
  public static final int COMPOSITE_SCALARS = 1 << 16;

  /** The components of all values that are defined at one time. */
  public static final int STORED_SCALARS = 1 << 23;

  /** For each of these in all: shared memory, local variables, constant tables, push constants. */
  public static final int MEMORY_BYTES = 1 << 24;

  /** Keeps the arithmetic on sizes exact. What a processor can run is far less. */
  public static final int INVOCATIONS = 1 << 16;

  /** Keeps the layout of a kernel's parameters quick. What a processor takes is less. */
  public static final int ARGUMENT_BYTES = 1 << 16;

  /** Instructions and components read, after inlining. It bounds the time that a module takes. */
  public static final int STEPS = 50_000_000;

  private Limits() {}
}
