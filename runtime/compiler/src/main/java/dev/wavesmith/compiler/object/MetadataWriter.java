package dev.wavesmith.compiler.object;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.KernelSignature.Kind;
import dev.wavesmith.compiler.nir.KernelSignature.Parameter;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.machine.Hardware;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.msgpack.core.MessageBufferPacker;

/** Writes the MessagePack note of code object version 5. */
final class MetadataWriter {
  private static final int KERNEL_KEYS = 14;
  private static final int ARGUMENT_ALIGNMENT = 16;

  private final Hardware hardware;
  private final String targetName;
  private final MessageBufferPacker out = MessagePacks.packer();

  MetadataWriter(Hardware hardware, TargetId id) {
    this.hardware = hardware;
    targetName = "amdgcn-amd-amdhsa--" + id;
  }

  byte[] write(List<FinishedKernel> kernels) {
    try {
      out.clear();
      out.packMapHeader(3).packString("amdhsa.kernels").packArrayHeader(kernels.size());
      for (FinishedKernel kernel : kernels) {
        writeKernel(kernel.shader, kernel.layout, kernel.code, kernel.descriptor);
      }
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
    out.packMapHeader(KERNEL_KEYS + (hasWgpMode ? 1 : 0) + (shader.hasFixedSize() ? 1 : 0))
        .packString(".args")
        .packArrayHeader(layout.arguments().size());
    KernelSignature kernel = shader.kernel();
    List<Parameter> own = kernel == null ? List.of() : kernel.parameters();
    int alignment = ARGUMENT_ALIGNMENT;
    for (int i = 0; i < layout.arguments().size(); i++) {
      Kind kind = i < own.size() ? own.get(i).kind() : Kind.BY_VALUE;
      int asked = i < own.size() ? own.get(i).alignment() : 1;
      writeArgument(layout.arguments().get(i), kind, asked);
      alignment = Math.max(alignment, kind == Kind.BY_VALUE ? asked : 1);
    }
    put(".group_segment_fixed_size", shader.sharedBytes());
    put(".kernarg_segment_align", alignment);
    put(".kernarg_segment_size", layout.bytes());
    put(".max_flat_workgroup_size", shader.invocations());
    put(".name", shader.name());
    put(".private_segment_fixed_size", code.scratchBytes());
    if (shader.hasFixedSize()) {
      out.packString(".reqd_workgroup_size").packArrayHeader(shader.workgroupSize().size());
      for (int size : shader.workgroupSize()) {
        out.packInt(size);
      }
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

  private void writeArgument(Argument argument, Kind kind, int alignment) throws IOException {
    boolean hasName = !argument.name().isEmpty();
    boolean hasType = !argument.typeName().isEmpty();
    String access =
        switch (kind) {
          case READ_ONLY_IMAGE -> "read_only";
          case WRITE_ONLY_IMAGE -> "write_only";
          case READ_WRITE_IMAGE -> "read_write";
          default -> "";
        };
    String space =
        switch (kind) {
          case GLOBAL_POINTER -> "global";
          case CONSTANT_POINTER -> "constant";
          case LOCAL_POINTER -> "local";
          default -> "";
        };
    boolean isLocal = kind == Kind.LOCAL_POINTER;
    int details = access.isEmpty() && space.isEmpty() ? 0 : isLocal ? 2 : 1;
    out.packMapHeader(3 + (hasName ? 1 : 0) + (hasType ? 1 : 0) + details);
    if (!access.isEmpty()) {
      put(".access", access);
    } else if (!space.isEmpty()) {
      put(".address_space", space);
    }
    if (hasName) {
      put(".name", argument.name());
    }
    put(".offset", argument.offset());
    if (isLocal) {
      put(".pointee_align", alignment);
    }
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
