package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.job.ComputeJob;
import java.util.List;

/** Counts of workgroups, or of a workgroup's invocations, along three axes; x changes fastest. */
public record Grid(int x, int y, int z) {
  public static Grid of(List<Integer> sizes) {
    return new Grid(sizes.get(0), sizes.get(1), sizes.get(2));
  }

  public static Grid workgroupsOf(ComputeJob job) {
    return new Grid(job.groupsX(), job.groupsY(), job.groupsZ());
  }

  /** It stops at the largest long. */
  public long count() {
    long plane = (long) x * y;
    return z != 0 && plane > Long.MAX_VALUE / z ? Long.MAX_VALUE : plane * z;
  }

  public int size(int axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  /** Where the item with an index lies along an axis. */
  public int id(long index, int axis) {
    return (int) (axis == 0 ? index % x : axis == 1 ? index / x % y : index / x / y);
  }

  /** The ids of the item with an index, for a message. */
  public String describe(long index) {
    return "(" + id(index, 0) + ", " + id(index, 1) + ", " + id(index, 2) + ")";
  }
}
