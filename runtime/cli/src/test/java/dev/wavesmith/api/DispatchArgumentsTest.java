package dev.wavesmith.api;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CodeObject;
import dev.wavesmith.DispatchArguments;
import dev.wavesmith.KernelInfo;
import dev.wavesmith.KernelInfo.Binding;
import dev.wavesmith.KernelInfo.DescriptorKind;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.machine.Dispatch;
import dev.wavesmith.emulator.machine.Emulator;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What the API packs is run on the emulator. */
class DispatchArgumentsTest {
  private static final CodeObject SHADER =
      Shaders.COMPILER.compile(
          Shaders.glsl(
              """
              layout(local_size_x = 2) in;
              layout(push_constant) uniform Parameters { uint step; };
              layout(set = 1, binding = 0) buffer Out { uint result[]; };
              layout(set = 0, binding = 3) uniform In { uint base; } sources[2];
              layout(set = 0, binding = 5) uniform sampler2D unused;
              void main() {
                uint i = gl_GlobalInvocationID.x;
                result[i] = sources[1].base + step * i + 100 * gl_NumWorkGroups.x;
              }
              """));

  /** The first stores its value, its workgroup's size and the distance of two local pointers. */
  private static final byte[] KERNELS =
      Shaders.assembly(
          """
          OpCapability Addresses OpCapability Kernel OpCapability Int64 OpMemoryModel Physical64 OpenCL
          OpEntryPoint Kernel %first "first" %size %id OpEntryPoint Kernel %second "second"
          OpName %value "value" OpDecorate %size BuiltIn WorkgroupSize OpDecorate %id BuiltIn GlobalInvocationId
          %void = OpTypeVoid %uint = OpTypeInt 32 0 %ulong = OpTypeInt 64 0 %v3 = OpTypeVector %ulong 3
          %In = OpTypePointer Input %v3 %Global = OpTypePointer CrossWorkgroup %uint %Local = OpTypePointer Workgroup %uint
          %size = OpVariable %In Input %id = OpVariable %In Input
          %takes = OpTypeFunction %void %uint %Global %Local %Local %none = OpTypeFunction %void
          %first = OpFunction %void None %takes
          %value = OpFunctionParameter %uint %out = OpFunctionParameter %Global
          %a = OpFunctionParameter %Local %b = OpFunctionParameter %Local %1 = OpLabel
          %sizes = OpLoad %v3 %size %x = OpCompositeExtract %ulong %sizes 0 %own = OpUConvert %uint %x
          %ids = OpLoad %v3 %id %i = OpCompositeExtract %ulong %ids 0
          %from = OpConvertPtrToU %uint %a %to = OpConvertPtrToU %uint %b %gap = OpISub %uint %to %from
          %some = OpIAdd %uint %value %own %sum = OpIAdd %uint %some %gap
          %at = OpInBoundsPtrAccessChain %Global %out %i OpStore %at %sum OpReturn OpFunctionEnd
          %second = OpFunction %void None %none %2 = OpLabel OpReturn OpFunctionEnd
          """);

  private final GlobalMemory memory = new GlobalMemory();

  private static byte[] word(int value) {
    return ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }

  private static int[] words(Memory contents) {
    return CodeObjectFile.dwords(ByteBuffer.wrap(contents.bytes()));
  }

  private void run(CodeObject object, DispatchArguments arguments, int items, int size) {
    Grid groups = new Grid((items + size - 1) / size, 1, 1);
    Dispatch dispatch =
        new Dispatch(
            groups,
            new Grid(size, 1, 1),
            new Grid(items, 1, 1),
            1,
            arguments.pack(),
            arguments.dynamicSharedBytes());
    Emulator.run(new CodeObjectFile(object.elf()).kernels().get(0), memory, dispatch, 10_000, null);
  }

  @Test
  void describesAShader() {
    KernelInfo kernel = SHADER.kernels().get(0);
    assertThat(kernel.workgroupSize()).containsExactly(2, 1, 1).inOrder();
    assertThat(kernel.pushConstantBytes()).isEqualTo(4);
    assertThat(kernel.bindings())
        .containsExactly(
            new Binding(0, 3, DescriptorKind.UNIFORM_BUFFER, true, 2, 16, 16),
            new Binding(0, 5, DescriptorKind.COMBINED_TEXTURE_SAMPLER, false, 1, 48, 32),
            new Binding(1, 0, DescriptorKind.STORAGE_BUFFER, false, 1, 16, 80))
        .inOrder();
  }

  @Test
  void packsAShadersArguments() {
    Memory result = new Memory(new byte[16]);
    byte[] source = Shaders.COMPILER.descriptors().buffer(memory.addressOf(new Memory(word(7))), 4);
    Memory sources = new Memory(ByteBuffer.allocate(32).put(16, source).array());
    DispatchArguments arguments =
        SHADER
            .kernels()
            .get(0)
            .newArguments()
            .pushConstants(word(10))
            .buffer(1, 0, memory.addressOf(result), 12)
            .descriptorArray(0, 3, memory.addressOf(sources))
            .descriptor(0, 5, new byte[48])
            .workgroups(2, 1, 1);
    run(SHADER, arguments, 4, 2);
    assertThat(words(result)).isEqualTo(new int[] {207, 217, 227, 0});
  }

  @Test
  void packsAKernelsArguments() {
    CodeObject object = Shaders.COMPILER.compile(KERNELS);
    assertThat(object.kernels().stream().map(KernelInfo::name))
        .containsExactly("first", "second")
        .inOrder();
    KernelInfo kernel = object.kernels().get(0);
    assertThat(kernel.workgroupSize()).isEmpty();
    assertThat(kernel.arguments().get(0))
        .isEqualTo(new KernelInfo.Argument("value", "by_value", 0, 4));
    Memory result = new Memory(new byte[20]);
    DispatchArguments arguments =
        kernel
            .newArguments()
            .value(0, word(1000))
            .address(1, memory.addressOf(result))
            .localMemory(3, 8)
            .localMemory(2, 20)
            .workItems(new long[] {5}, new int[] {3});
    assertThat(arguments.dynamicSharedBytes()).isEqualTo(40);
    run(object, arguments, 5, 3);
    assertThat(words(result)).isEqualTo(new int[] {1035, 1035, 1035, 1034, 1034});
  }

  @Test
  void refusesWhatDoesNotFit() {
    DispatchArguments arguments = SHADER.kernels().get(0).newArguments().pushConstants(word(1));
    assertThat(assertThrows(IllegalStateException.class, arguments::pack))
        .hasMessageThat()
        .isEqualTo(
            "not set: set 0, binding 3; set 0, binding 5; set 1, binding 0; the size of the grid");
    for (Executable wrong :
        List.<Executable>of(
            () -> arguments.pushConstants(new byte[3]),
            () -> arguments.buffer(0, 0, 0, 4),
            () -> arguments.buffer(0, 3, 0, 4),
            () -> arguments.buffer(0, 5, 0, 4),
            () -> arguments.buffer(1, 0, 0, 1L << 32),
            () -> arguments.descriptor(0, 5, new byte[32]),
            () -> arguments.descriptorArray(1, 0, 0),
            () -> arguments.value(0, word(1)),
            () -> arguments.workgroups(-1, 1, 1),
            () -> arguments.workItems(new long[] {3}, new int[] {2}),
            () -> arguments.workItems(new long[] {4}, new int[] {4}))) {
      assertThrows(IllegalArgumentException.class, wrong);
    }
  }
}
