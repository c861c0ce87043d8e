package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.generated.machine.Parameters;
import dev.wavesmith.generated.machine.Target;

/** How many waves a SIMD holds, and so how many registers the passes may fill at no cost. */
public final class Occupancy {
  private static final String TABLE = "occupancy";

  /** Scalar registers left free for masks and for what an estimate misses. */
  private static final int SCALAR_SLACK = 24;

  /** The share of the vector registers that gaps and temporaries take. */
  private static final int VECTOR_SLACK_DIVISOR = 8;

  private final Hardware hardware;
  private final Parameters limits;

  public Occupancy(Target target) {
    hardware = target.hardware();
    limits = target.parameters();
  }

  /** The waves that have room for so many vector registers each. */
  public int waves(int vgprs) {
    int fitting = fitting(limits.simdVgprs(), vgprs, limits.vgprGranule());
    return Math.max(1, Math.min(limits.simdWaves(), fitting));
  }

  /** The most vector registers with which so many waves have room. */
  public int vgprs(int waves) {
    int granule = limits.vgprGranule();
    return Math.min(limits.vgprCount(), limits.simdVgprs() / waves / granule * granule);
  }

  /** The waves that each SIMD must hold for one workgroup to run. */
  public int leastWaves(int invocations) {
    return ceilingOf(invocations, hardware.waveSize() * limits.workgroupSimds());
  }

  /** Only whole workgroups start, and their waves spread over the SIMDs that share the LDS. */
  public int resident(int invocations, int sharedBytes, int sgprs, int vgprs) {
    int waves = Math.min(waves(vgprs), fitting("simd_sgprs", sgprs, "sgpr_granule"));
    int wavesInGroup = ceilingOf(invocations, hardware.waveSize());
    int groups = waves * limits.workgroupSimds() / wavesInGroup;
    groups = Math.min(groups, fitting("shared_bytes", sharedBytes, "shared_granule"));
    if (wavesInGroup > 1) {
      groups = Math.min(groups, hardware.entry(TABLE, "barriers"));
    }
    return ceilingOf(groups * wavesInGroup, limits.workgroupSimds());
  }

  /** The most values that may be live in a file, in code that needs {@code needed} anyway. */
  public int affordable(int file, int needed) {
    return file == Program.SCALAR ? limits.sgprCount() - SCALAR_SLACK : vectorValues(waves(needed));
  }

  /** The most values that may be live in vector registers, if so many waves are to have room. */
  public int vectorValues(int waves) {
    return vgprs(waves) - vgprs(waves) / VECTOR_SLACK_DIVISOR;
  }

  private int fitting(String all, int each, String granule) {
    return fitting(hardware.entry(TABLE, all), each, hardware.entry(TABLE, granule));
  }

  private static int fitting(int all, int each, int granule) {
    return each <= 0 ? Integer.MAX_VALUE : all / (ceilingOf(each, granule) * granule);
  }

  private static int ceilingOf(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
