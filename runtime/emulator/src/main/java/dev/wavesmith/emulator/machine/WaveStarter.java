package dev.wavesmith.emulator.machine;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.compiler.object.WorkgroupIds;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.isa.MeaningBinder;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.object.Kernel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** Checks a kernel descriptor, and fills the registers that it asks for when a wave starts. */
final class WaveStarter {
  private static final int UNUSED = -1;
  private static final String DENORMAL_MODE = "denormal_mode_32";

  private final Kernel kernel;
  private final Hardware hardware;
  private final Grid workgroups;
  private final Dispatch dispatch;
  private final Map<String, Long> userValues;
  private final Map<Integer, Long> userSgprs = new HashMap<>();
  private final WorkgroupIds ids;
  private final int[] workgroupRegisters = new int[WorkgroupIds.NAMES.size()];
  private final int lastAxis;
  private final long flushes;

  /** {@code userValues} has what the descriptor's switches put in user SGPRs, by their names. */
  WaveStarter(Kernel kernel, Dispatch dispatch, Map<String, Long> userValues) {
    this.kernel = kernel;
    this.dispatch = dispatch;
    this.userValues = userValues;
    workgroups = dispatch.workgroups;
    hardware = kernel.isa().hardware();
    Layout layout = hardware.descriptor("kernel");
    flushes =
        layout.has(DENORMAL_MODE)
            ? kernel.setting(DENORMAL_MODE) ^ Bits.ones(layout.field(DENORMAL_MODE).width())
            : 0;
    checkModes();
    checkSgprCounts();
    userValues.forEach(this::assign);
    ids = new WorkgroupIds(hardware);
    Arrays.setAll(workgroupRegisters, this::workgroupRegister);
    lastAxis = Math.min(kernel.setting("last_local_id_axis"), WorkgroupIds.NAMES.size() - 1);
  }

  void start(Wave wave) {
    userSgprs.forEach((register, dword) -> wave.setScalar(register, Integer.SIZE, dword));
    Grid invocations = dispatch.invocationsOf(wave.workgroup());
    // Where two ids share a register, one that is not asked for reads as 0.
    for (int register : workgroupRegisters) {
      if (register != UNUSED) {
        wave.sgprs[register] = 0;
      }
    }
    for (int axis = 0; axis < workgroupRegisters.length; axis++) {
      if (workgroupRegisters[axis] != UNUSED) {
        wave.sgprs[workgroupRegisters[axis]] |=
            (long) workgroups.id(wave.workgroup(), axis) << ids.low(axis);
      }
    }
    wave.setScalar(hardware.register("exec"), hardware.waveSize(), wave.lanes());
    wave.sgprs[Wave.stateRegister(hardware, Wave.INDEXING)] = 0;
    wave.sgprs[Wave.stateRegister(hardware, Wave.FLUSHES)] = flushes;
    wave.scratchBase.start(kernel, wave);
    boolean isPacked = hardware.features().contains("packed_work_item_ids");
    int first = hardware.entry("entry", "local_ids_vgpr");
    int idBits = hardware.entry("entry", "local_id_bits");
    for (int lane = 0; lane < Long.bitCount(wave.lanes()); lane++) {
      wave.vgprs[first][lane] = 0;
      for (int axis = 0; axis <= lastAxis; axis++) {
        long id = invocations.id(wave.firstInvocation() + lane, axis);
        if (isPacked) {
          wave.vgprs[first][lane] |= id << (axis * idBits);
        } else {
          wave.vgprs[first + axis][lane] = id;
        }
      }
    }
  }

  private int workgroupRegister(int axis) {
    if (workgroups.size(axis) > Bits.ones(ids.bits(axis))) {
      throw new DeviceFault(
          "%s cannot run %d workgroups along %c; the most is %d"
              .formatted(
                  hardware.processor(),
                  workgroups.size(axis),
                  "xyz".charAt(axis),
                  Bits.ones(ids.bits(axis))));
    }
    return kernel.setting(WorkgroupIds.NAMES.get(axis)) == 0
        ? UNUSED
        : ids.register(kernel.descriptor(), axis);
  }

  private void assign(String name, long value) {
    if (hardware.table(EntryAbi.USER_SGPRS).containsKey(name) && kernel.setting(name) != 0) {
      int first = EntryAbi.sgprOf(hardware, kernel.descriptor(), name);
      for (int i = 0; i < hardware.entry(EntryAbi.USER_SGPRS, name); i++) {
        userSgprs.put(first + i, value >>> (i * Integer.SIZE));
      }
    }
  }

  private void checkModes() {
    Layout layout = hardware.descriptor("kernel");
    for (String name : new TreeSet<>(hardware.table("assumed_modes").keySet())) {
      if (layout.has(name) && kernel.setting(name) != layout.field(name).fallback()) {
        throw unsupported(name);
      }
    }
    if (flushes != 0 && !hardware.table(MeaningBinder.WAVE_STATE).containsKey(Wave.FLUSHES)) {
      throw unsupported(DENORMAL_MODE);
    }
  }

  private void checkSgprCounts() {
    int userCount = kernel.setting("user_sgpr_count");
    int total = userCount + enabledDwords(EntryAbi.SYSTEM_SGPRS);
    int least = hardware.entry("entry", "least_sgprs");
    if (enabledDwords(EntryAbi.USER_SGPRS) > userCount) {
      throw new DeviceFault("the kernel descriptor enables more user SGPRs than it counts");
    } else if (total < least) {
      throw new DeviceFault(
          "the kernel descriptor has %d user and system SGPRs, but %s needs %d"
              .formatted(total, hardware.processor(), least));
    }
  }

  private int enabledDwords(String table) {
    int dwords = 0;
    for (String name : new TreeSet<>(hardware.table(table).keySet())) {
      if (kernel.setting(name) != 0) {
        if (!userValues.containsKey(name)
            && !ScratchBase.SWITCHES.contains(name)
            && !WorkgroupIds.NAMES.contains(name)) {
          throw unsupported(name);
        }
        dwords += hardware.entry(table, name);
      }
    }
    return dwords;
  }

  private UnsupportedFeatureException unsupported(String field) {
    return new UnsupportedFeatureException(
        "the emulator cannot run a kernel whose descriptor has %s = %d"
            .formatted(field, kernel.setting(field)));
  }
}
