package dev.wavesmith.compiler.object;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.generated.machine.Target;

/** Wraps finished code in an AMDHSA code object. One thread can use it for many kernels. */
public final class CodeObjectWriter {
  private final Hardware hardware;
  private final Layout fields;
  private final MetadataWriter metadata;
  private final int lineBytes;
  private final int paddingBytes;

  public CodeObjectWriter(Target target) {
    hardware = target.hardware();
    fields = hardware.descriptor("kernel");
    metadata = new MetadataWriter(hardware);
    lineBytes = hardware.entry("code", "line_bytes");
    paddingBytes = hardware.entry("code", "padding_lines") * lineBytes;
  }

  /** How many bytes before the kernel's first instruction its tables start, once loaded. */
  public int tableDistance(int tableBytes) {
    return ElfImage.tableDistance(tableBytes);
  }

  /** The size to which code is padded, so that the prefetcher never reads beyond it. */
  public int paddedCodeBytes(int codeBytes) {
    return Elf.alignUp(codeBytes, lineBytes) + paddingBytes;
  }

  /** The bytes of the ELF file. */
  public byte[] write(Shader shader, ArgumentLayout layout, EntryAbi abi, KernelCode code) {
    // The hardware writes the entry registers whether or not the code reads them.
    KernelCode allotted =
        new KernelCode(
            code.words(),
            Math.max(code.sgprs(), abi.sgprs()),
            Math.max(code.vgprs(), hardware.entry("entry", "local_ids_vgpr") + 1),
            code.scratchBytes(),
            code.spilledSgprs(),
            code.spilledVgprs());
    byte[] descriptor = describe(shader, layout, abi, allotted);
    byte[] note = metadata.write(shader, layout, allotted, descriptor);
    ElfImage image = new ElfImage(hardware, shader.name(), note, shader.tables(), code.words());
    fields.set(descriptor, "entry_offset", image.entryOffset());
    return image.write(descriptor);
  }

  private byte[] describe(Shader shader, ArgumentLayout layout, EntryAbi abi, KernelCode code) {
    byte[] descriptor = abi.descriptor();
    fields.set(descriptor, "shared_bytes", shader.sharedBytes());
    fields.set(descriptor, "scratch_bytes", code.scratchBytes());
    fields.set(descriptor, "uses_scratch", code.scratchBytes() > 0 ? 1 : 0);
    fields.set(descriptor, "argument_bytes", layout.bytes());
    fields.set(
        descriptor, "vgpr_blocks", (code.vgprs() - 1) / hardware.entry("entry", "vgpr_block"));
    int lines = (code.words().size() * Integer.BYTES - paddingBytes) / lineBytes;
    fields.set(
        descriptor,
        "prefetch_lines",
        Math.min(lines, hardware.entry("code", "max_prefetch_lines")));
    int lastAxis = shader.workgroupSize().size() - 1;
    while (lastAxis > 0 && shader.workgroupSize().get(lastAxis) == 1) {
      lastAxis--;
    }
    fields.set(descriptor, "last_local_id_axis", lastAxis);
    return descriptor;
  }
}
