package dev.wavesmith.conformance.random;

/** How a program uses subgroup operations. Each kind has a run of seeds. */
enum Subgroups {
  NONE(0, 0),
  /** In any workgroup, so the results depend on the wave size. */
  WHOLE_WAVES(1_000_000_000, 32),
  /** In a workgroup that is one subgroup on lavapipe too. */
  FEW_LANES(2_000_000_000, 8);

  final long firstSeed;

  /** The least size of a subgroup that the program can run in. */
  final int lanes;

  Subgroups(long firstSeed, int lanes) {
    this.firstSeed = firstSeed;
    this.lanes = lanes;
  }

  static Subgroups of(long seed) {
    return seed >= FEW_LANES.firstSeed
        ? FEW_LANES
        : seed >= WHOLE_WAVES.firstSeed ? WHOLE_WAVES : NONE;
  }
}
