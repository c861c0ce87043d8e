package dev.wavesmith.conformance.random;

/** How a value may differ between the invocations of a workgroup, from least to most. */
enum Spread {
  /** Never, so it may decide whether a barrier is reached. */
  UNIFORM,
  /** Made of uniform values, but perhaps assigned by only some invocations. */
  MOSTLY_UNIFORM,
  DIVERGENT
}
