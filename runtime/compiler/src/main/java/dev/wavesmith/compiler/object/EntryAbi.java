package dev.wavesmith.compiler.object;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.EntryRegister;
import java.util.Map;

/** The registers that hold something when a wave of one kernel starts. */
public final class EntryAbi {
  /** The tables of the kernel descriptor's switches that fill scalar registers. */
  public static final String USER_SGPRS = "user_sgprs";

  public static final String SYSTEM_SGPRS = "system_sgprs";

  /** The switch for the address of the queue's scratch memory, where the code must set that up. */
  public static final String SCRATCH_BASE = "scratch_base";

  /** Switches scratch memory on, and with it any system register for the wave's offset in that. */
  public static final String USES_SCRATCH = "uses_scratch";

  private static final String USER_SGPR_COUNT = "user_sgpr_count";

  private final Hardware hardware;
  private final byte[] descriptor;
  private final WorkgroupIds workgroupIds;
  private final int sgprs;
  private final int[] registers = new int[Integer.SIZE];

  /**
   * {@code used} has a bit for each member of {@link EntryRegister}. Code that sets up scratch
   * memory gets the registers for that too.
   */
  public EntryAbi(Target target, int used, boolean setsUpScratch) {
    hardware = target.hardware();
    workgroupIds = new WorkgroupIds(hardware);
    Layout layout = hardware.descriptor("kernel");
    descriptor = layout.create();
    for (int register = 0;
        register < Integer.SIZE - Integer.numberOfLeadingZeros(used);
        register++) {
      if ((used >> register & 1) != 0 && register < EntryRegister.LOCAL_IDS) {
        layout.set(descriptor, switchOf(register), 1);
      }
    }
    if (setsUpScratch) {
      layout.set(descriptor, SCRATCH_BASE, 1);
      layout.set(descriptor, USES_SCRATCH, 1);
    }
    int system = dwordsBefore(hardware, descriptor, SYSTEM_SGPRS, Integer.MAX_VALUE);
    int user = dwordsBefore(hardware, descriptor, USER_SGPRS, Integer.MAX_VALUE);
    sgprs = Math.max(user + system, hardware.entry("entry", "least_sgprs"));
    layout.set(descriptor, USER_SGPR_COUNT, (long) sgprs - system);
    for (int left = used; left != 0; left &= left - 1) {
      registers[Integer.numberOfTrailingZeros(left)] = place(Integer.numberOfTrailingZeros(left));
    }
  }

  /**
   * The first physical register of a used {@link EntryRegister}, numbered as in {@link Operand}.
   */
  public int register(int entryRegister) {
    return registers[entryRegister];
  }

  private int place(int entryRegister) {
    if (isWorkgroupId(entryRegister)) {
      return workgroupIds.register(descriptor, entryRegister - EntryRegister.WORKGROUP_X);
    }
    return entryRegister >= EntryRegister.LOCAL_IDS
        ? Operand.FIRST_VGPR
            + hardware.entry("entry", "local_ids_vgpr")
            + entryRegister
            - EntryRegister.LOCAL_IDS
        : sgprOf(hardware, descriptor, switchOf(entryRegister));
  }

  /** Whether a register lies outside those that the allocator hands out. */
  public boolean isSpecial(int entryRegister) {
    return isWorkgroupId(entryRegister) && workgroupIds.areArchitected();
  }

  /** The first scalar register that one of this kernel's switches fills. */
  public int sgprOf(String name) {
    return sgprOf(hardware, descriptor, name);
  }

  /** The first scalar register that a switch of a kernel descriptor fills. */
  public static int sgprOf(Hardware hardware, byte[] descriptor, String name) {
    Layout layout = hardware.descriptor("kernel");
    int bit = rank(layout, name);
    return hardware.table(USER_SGPRS).containsKey(name)
        ? dwordsBefore(hardware, descriptor, USER_SGPRS, bit)
        : (int) layout.get(descriptor, USER_SGPR_COUNT)
            + dwordsBefore(hardware, descriptor, SYSTEM_SGPRS, bit);
  }

  /** How many scalar registers the hardware writes. */
  int sgprs() {
    return sgprs;
  }

  /** A new kernel descriptor that asks for these registers. */
  byte[] descriptor() {
    return descriptor.clone();
  }

  private static int dwordsBefore(Hardware hardware, byte[] descriptor, String table, int bit) {
    Layout layout = hardware.descriptor("kernel");
    int dwords = 0;
    for (Map.Entry<String, Long> row : hardware.table(table).entrySet()) {
      if (rank(layout, row.getKey()) < bit && layout.get(descriptor, row.getKey()) != 0) {
        dwords += row.getValue().intValue();
      }
    }
    return dwords;
  }

  /** Registers follow the order of their switches' bits, but the wave's scratch offset is last. */
  private static int rank(Layout layout, String name) {
    return name.equals(USES_SCRATCH) ? layout.bytes() * Byte.SIZE : layout.field(name).low();
  }

  private static boolean isWorkgroupId(int entryRegister) {
    return entryRegister >= EntryRegister.WORKGROUP_X && entryRegister <= EntryRegister.WORKGROUP_Z;
  }

  private static String switchOf(int entryRegister) {
    return entryRegister == EntryRegister.ARGUMENT_POINTER
        ? "argument_pointer"
        : WorkgroupIds.NAMES.get(entryRegister - EntryRegister.WORKGROUP_X);
  }
}
