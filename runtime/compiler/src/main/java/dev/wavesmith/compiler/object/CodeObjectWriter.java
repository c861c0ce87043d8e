package dev.wavesmith.compiler.object;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.generated.machine.Target;
import java.util.ArrayList;
import java.util.List;

/** Wraps finished code in an AMDHSA code object. One thread can use it for many kernels. */
public final class CodeObjectWriter {
  /** The table of the units in which the kernel descriptor counts registers, by field. */
  public static final String BLOCKS = "register_blocks";

  private final Hardware hardware;
  private final Layout fields;
  private final MetadataWriter metadata;
  private final List<FinishedKernel> kernels = new ArrayList<>();
  private final int elfFlags;
  private final int lineBytes;
  private final int paddingBytes;

  public CodeObjectWriter(Target target, TargetId id) {
    hardware = target.hardware();
    fields = hardware.descriptor("kernel");
    metadata = new MetadataWriter(hardware, id);
    elfFlags = id.elfFlags(hardware);
    lineBytes = hardware.entry("code", "line_bytes");
    paddingBytes = hardware.entry("code", "padding_lines") * lineBytes;
  }

  /** Begins a code object with no kernels. */
  public void start() {
    kernels.clear();
  }

  /** How many bytes before the next kernel's first instruction its tables start, once loaded. */
  public int tableDistance(int tableBytes) {
    return ElfImage.tableDistance(hardware, kernels, tableBytes);
  }

  /** The size to which code is padded, so that the prefetcher never reads beyond it. */
  public int paddedCodeBytes(int codeBytes) {
    return Elf.alignUp(codeBytes, lineBytes) + paddingBytes;
  }

  /** Adds a kernel, and gives it with the registers that it is allotted. Its words are copied. */
  public KernelCode add(Shader shader, ArgumentLayout layout, EntryAbi abi, KernelCode code) {
    IntList words = new IntList();
    System.arraycopy(
        code.words().array(), 0, words.fill(code.words().size(), 0), 0, code.words().size());
    int idVgprs = hardware.features().contains("packed_work_item_ids") ? 1 : shader.lastAxis() + 1;
    // The hardware writes the entry registers whether or not the code reads them.
    KernelCode allotted =
        new KernelCode(
            words,
            Math.max(code.sgprs(), abi.sgprs())
                + hardware.table(BLOCKS).getOrDefault("reserved_sgprs", 0L).intValue(),
            Math.max(code.vgprs(), hardware.entry("entry", "local_ids_vgpr") + idVgprs),
            code.scratchBytes(),
            code.spilledSgprs(),
            code.spilledVgprs());
    kernels.add(
        new FinishedKernel(shader, layout, allotted, describe(shader, layout, abi, allotted)));
    return allotted;
  }

  /** The bytes of the ELF file, with the kernels since {@link #start}. */
  public byte[] finish() {
    byte[] elf = new ElfImage(hardware, kernels, metadata.write(kernels)).write(elfFlags);
    kernels.clear();
    return elf;
  }

  private byte[] describe(Shader shader, ArgumentLayout layout, EntryAbi abi, KernelCode code) {
    byte[] descriptor = abi.descriptor();
    fields.set(descriptor, "shared_bytes", shader.sharedBytes());
    fields.set(descriptor, "scratch_bytes", code.scratchBytes());
    if (code.scratchBytes() > 0) {
      fields.set(descriptor, EntryAbi.USES_SCRATCH, 1);
    }
    fields.set(descriptor, "argument_bytes", layout.bytes());
    fields.set(
        descriptor, "vgpr_blocks", (code.vgprs() - 1) / hardware.entry("entry", "vgpr_block"));
    setBlocks(descriptor, "sgpr_blocks", code.sgprs());
    setBlocks(descriptor, "accumulator_offset", code.vgprs());
    if (fields.has("prefetch_lines")) {
      int lines = (code.words().size() * Integer.BYTES - paddingBytes) / lineBytes;
      fields.set(
          descriptor,
          "prefetch_lines",
          Math.min(lines, hardware.entry("code", "max_prefetch_lines")));
    }
    fields.set(descriptor, "last_local_id_axis", shader.lastAxis());
    return descriptor;
  }

  private void setBlocks(byte[] descriptor, String field, int registers) {
    if (fields.has(field)) {
      fields.set(descriptor, field, (registers - 1) / hardware.entry(BLOCKS, field));
    }
  }
}
