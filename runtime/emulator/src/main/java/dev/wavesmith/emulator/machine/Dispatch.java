package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.dispatch.Grid;

/** What a queue is told about one run of a kernel. */
public final class Dispatch {
  final Grid workgroups;
  final Grid invocations;
  final int dimensions;
  final byte[] arguments;
  final long addedSharedBytes;

  /** ROCm sets its queues up so, and LLVM counts on it. Wavesmith's shaders must do without. */
  boolean allowsUnalignedShared = true;

  /** All work-items along each axis; the last workgroup has those that are left. */
  private final long[] items;

  /** {@code addedSharedBytes} follow those of the kernel descriptor. */
  public Dispatch(
      Grid workgroups,
      Grid invocations,
      Grid items,
      int dimensions,
      byte[] arguments,
      long addedSharedBytes) {
    this.workgroups = workgroups;
    this.invocations = invocations;
    this.items = new long[] {items.x(), items.y(), items.z()};
    this.dimensions = dimensions;
    this.arguments = arguments;
    this.addedSharedBytes = addedSharedBytes;
  }

  /** Of a shader: whole workgroups, in three dimensions. */
  static Dispatch of(Grid workgroups, Grid invocations, byte[] arguments) {
    Dispatch dispatch = new Dispatch(workgroups, invocations, invocations, 3, arguments, 0);
    for (int axis = 0; axis < dispatch.items.length; axis++) {
      dispatch.items[axis] *= workgroups.size(axis);
    }
    dispatch.allowsUnalignedShared = false;
    return dispatch;
  }

  long items(int axis) {
    return items[axis];
  }

  Grid invocationsOf(long workgroup) {
    return new Grid(size(workgroup, 0), size(workgroup, 1), size(workgroup, 2));
  }

  private int size(long workgroup, int axis) {
    long whole = invocations.size(axis);
    return (int) Math.min(whole, items[axis] - whole * workgroups.id(workgroup, axis));
  }
}
