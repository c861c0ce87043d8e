package dev.wavesmith.compiler.object;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import java.util.List;

/** Where a wave finds the id of its workgroup along each axis. */
public final class WorkgroupIds {
  /** By axis: the kernel descriptor's switch, and the field that an architected id lies in. */
  public static final List<String> NAMES = List.of("workgroup_x", "workgroup_y", "workgroup_z");

  private final Hardware hardware;
  private final boolean areArchitected;

  public WorkgroupIds(Hardware hardware) {
    this.hardware = hardware;
    areArchitected = hardware.features().contains("architected_workgroup_ids");
  }

  /** Whether they are in special registers, which two may share, rather than in system SGPRs. */
  public boolean areArchitected() {
    return areArchitected;
  }

  /** The scalar register of an id that a kernel descriptor switches on. */
  public int register(byte[] descriptor, int axis) {
    return areArchitected
        ? hardware.entry("workgroup_id_words", "first_register") + field(axis).low() / Integer.SIZE
        : EntryAbi.sgprOf(hardware, descriptor, NAMES.get(axis));
  }

  /** The id's lowest bit in its register. */
  public int low(int axis) {
    return areArchitected ? field(axis).low() % Integer.SIZE : 0;
  }

  public int bits(int axis) {
    return areArchitected ? field(axis).width() : Integer.SIZE;
  }

  private Layout.Field field(int axis) {
    return hardware.descriptor("workgroup_ids").field(NAMES.get(axis));
  }
}
