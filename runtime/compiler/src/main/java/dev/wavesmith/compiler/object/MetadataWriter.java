package dev.wavesmith.compiler.object;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.machine.Hardware;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.msgpack.core.MessageBufferPacker;

/** Writes the MessagePack note of code object version 5. */
final class MetadataWriter {
  private static final int KERNEL_KEYS = 15;
  private static final int ARGUMENT_ALIGNMENT = 16;

  private final Hardware hardware;
  private final String targetName;
  private final MessageBufferPacker out = MessagePacks.packer();

  MetadataWriter(Hardware hardware, TargetId id) {
    this.hardware = hardware;
    targetName = "amdgcn-amd-amdhsa--" + id;
  }

  byte[] write(Shader shader, ArgumentLayout layout, KernelCode code, byte[] descriptor) {
    try {
      out.clear();
      out.packMapHeader(3).packString("amdhsa.kernels").packArrayHeader(1);
      writeKernel(shader, layout, code, descriptor);
      put("amdhsa.target", targetName);
      out.packString("amdhsa.version").packArrayHeader(2).packInt(1).packInt(2);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeKernel(Shader shader, ArgumentLayout layout, KernelCode code, byte[] descriptor)
      throws IOException {
    boolean hasWgpMode = hardware.descriptor("kernel").has("wgp_mode");
    out.packMapHeader(KERNEL_KEYS + (hasWgpMode ? 1 : 0))
        .packString(".args")
        .packArrayHeader(layout.arguments().size());
    for (Argument argument : layout.arguments()) {
      writeArgument(argument);
    }
    put(".group_segment_fixed_size", shader.sharedBytes());
    put(".kernarg_segment_align", ARGUMENT_ALIGNMENT);
    put(".kernarg_segment_size", layout.bytes());
    put(".max_flat_workgroup_size", shader.invocations());
    put(".name", shader.name());
    put(".private_segment_fixed_size", code.scratchBytes());
    out.packString(".reqd_workgroup_size").packArrayHeader(shader.workgroupSize().size());
    for (int size : shader.workgroupSize()) {
      out.packInt(size);
    }
    put(".sgpr_count", code.sgprs());
    put(".sgpr_spill_count", code.spilledSgprs());
    put(".symbol", shader.name() + Elf.DESCRIPTOR_SUFFIX);
    out.packString(".uses_dynamic_stack").packBoolean(false);
    put(".vgpr_count", code.vgprs());
    put(".vgpr_spill_count", code.spilledVgprs());
    put(".wavefront_size", hardware.waveSize());
    if (hasWgpMode) {
      put(".workgroup_processor_mode", hardware.descriptor("kernel").get(descriptor, "wgp_mode"));
    }
  }

  private void writeArgument(Argument argument) throws IOException {
    boolean hasName = !argument.name().isEmpty();
    boolean hasType = !argument.typeName().isEmpty();
    out.packMapHeader(3 + (hasName ? 1 : 0) + (hasType ? 1 : 0));
    if (hasName) {
      put(".name", argument.name());
    }
    put(".offset", argument.offset());
    put(".size", argument.bytes());
    if (hasType) {
      put(".type_name", argument.typeName());
    }
    put(".value_kind", argument.valueKind());
  }

  private void put(String key, long value) throws IOException {
    out.packString(key).packLong(value);
  }

  private void put(String key, String value) throws IOException {
    out.packString(key).packString(value);
  }
}
