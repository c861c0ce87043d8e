package dev.wavesmith.frontend;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The choices that running a shader does not show: kinds of access, fences, and where data goes.
 */
class ReaderMemoryTest {
  private static final String OUTPUT = "layout(binding = 9) buffer Dst { uint dst; };\n";
  private static final String FENCES = "release|acquire|workgroup_barrier";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      uniform A { uint x; };                                           | load_constant_buffer
      readonly buffer A { uint x; };                                   | load_constant_buffer
      buffer A { readonly uint x; uint y; };                           | load_constant_buffer
      buffer A { uint x; readonly uint y; };                           | plain_access
      readonly buffer A { uint x; }; layout(binding = 0) buffer B { uint y; }; | plain_access
      coherent readonly buffer A { uint x; };                          | coherent_access
      buffer A { volatile uint x; };                                   | volatile_access
      """)
  void aLoadIsConstantOnlyIfNothingCanWrite(String buffer, String expected) {
    Reading reading =
        Reading.ofGlsl(OUTPUT + "layout(binding = 0) " + buffer + "void main() { dst = x; }");

    assertThat(reading.find("load_\\w*buffer")).hasSize(1);
    assertThat(reading.find("load_\\w*buffer").get(0)).contains(expected);
  }

  @Test
  void aStoreThroughAReadOnlyReferenceIsKept() {
    Reading reading =
        Reading.ofGlsl(
            """
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) readonly buffer Cell { uint x; };
        layout(push_constant) uniform Push { Cell cell; };
        void main() { cell.x = 1; }""");

    assertThat(reading.find("store_global")).hasSize(1);
  }

  @Test
  void pointersWithoutAStrideDifferByTheElementsOfTheirArray() {
    byte[] module =
        Modules.module(
            """
        OpDecorate %Words ArrayStride 16 OpMemberDecorate %Block 0 Offset 0 OpDecorate %Block Block
        OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
        %zero = OpConstant %uint 0 %six = OpConstant %uint 6
        %Words = OpTypeRuntimeArray %uint %Block = OpTypeStruct %Words
        %BlockPtr = OpTypePointer StorageBuffer %Block %WordPtr = OpTypePointer StorageBuffer %uint
        %data = OpVariable %BlockPtr StorageBuffer""",
            """
        %far = OpAccessChain %WordPtr %data %zero %six %near = OpAccessChain %WordPtr %data %zero %one
        %apart = OpPtrDiff %uint %far %near OpStore %near %apart""",
            "");

    assertThat(Reading.of(module, Reading.DEFAULTS).stored()).containsExactly(5L);
  }

  @Test
  void aBarrierOrdersSharedMemory() {
    assertThat(
            Reading.ofGlsl("layout(local_size_x = 33) in; void main() { barrier(); }").find(FENCES))
        .containsExactly(
            "release(scope: workgroup_scope, memory: shared_memory_only)",
            "workgroup_barrier()",
            "acquire(scope: workgroup_scope, memory: shared_memory_only)")
        .inOrder();
  }

  @Test
  void aSingleWaveNeedsNoBarrier() {
    assertThat(
            Reading.ofGlsl("layout(local_size_x = 32) in; void main() { barrier(); }").find(FENCES))
        .containsExactly(
            "release(scope: subgroup_scope, memory: shared_memory_only)",
            "acquire(scope: subgroup_scope, memory: shared_memory_only)");
  }

  @Test
  void theVulkanModelGivesFencesAndCoherentAccesses() {
    Reading reading =
        Reading.ofGlsl(
            """
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        layout(binding = 0) buffer A { uint flag; devicecoherent uint data; };
        void main() {
          data = 1;
          atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
          atomicAdd(flag, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
        }""");

    assertThat(reading.find(FENCES + "|access:|how:"))
        .containsExactly(
            "access: coherent_access)",
            "release(scope: device_scope, memory: all_memory)",
            "access: volatile_access)",
            "how: by_iadd)",
            "acquire(scope: device_scope, memory: all_memory)")
        .inOrder();
  }

  @Test
  void onlySharedVariablesOfReachableCodeTakeSpace() {
    byte[] module =
        Reading.glsl(
            """
        layout(constant_id = 0) const bool LARGE = false;
        shared uint small[3], large[1000], last;
        void main() { small[0] = 1; if (LARGE) large[0] = 2; last = 3; }""");

    assertThat(Reading.of(module, Reading.DEFAULTS).shader().sharedBytes()).isEqualTo(20);
    ReaderOptions large = new ReaderOptions(null, 32, Map.of(0, "true"), Map.of());
    assertThat(Reading.of(module, large).shader().sharedBytes()).isEqualTo(4020);
  }

  @Test
  void constantArraysShareOneTable() {
    Reading reading =
        Reading.ofGlsl(
            OUTPUT
                + """
        const uint a[4] = uint[](5, 6, 7, 8);
        const int b[4] = int[](5, 6, 7, 8);
        void main() { dst = a[dst] + a[dst + 1] + b[dst]; }""");

    assertThat(reading.find("table ")).containsExactly("table 05000000060000000700000008000000");
    assertThat(reading.find("load_table")).hasSize(3);
    assertThat(reading.find("store_variable")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a[dst] = 1;", "a = uint[](1, 2);", "change(a);"})
  void anArrayThatChangesIsNoTable(String change) {
    Reading reading =
        Reading.ofGlsl(
            OUTPUT
                + "void change(inout uint p[2]) { p[0] = 1; }"
                + "void main() { uint a[2] = uint[](5, 6); if (dst > 0) "
                + change
                + " dst = a[dst]; }");

    assertThat(reading.shader().tables().limit()).isEqualTo(0);
  }

  @Test
  void deviceAddressesKeepTheirLayout() {
    Reading reading =
        Reading.ofGlsl(
            """
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430, row_major) buffer Node { Node next; mat2 m; };
        layout(push_constant) uniform P { uint unused; Node head; };
        void main() { head.next.m[1] = vec2(1, 2); }""");

    assertThat(reading.shader().pushConstantBytes()).isEqualTo(16);
    assertThat(reading.find("load_\\w+<64>")).hasSize(2);
    assertThat(reading.text())
        .containsMatch("iadd<64>\\(%1, 12\\)\n *store_global<32>\\(%\\d, 0x3f800000");
    assertThat(reading.text())
        .containsMatch("iadd<64>\\(%1, 20\\)\n *store_global<32>\\(%\\d, 0x40000000");
  }

  @Test
  void resourcesAreListedAndQueried() {
    Reading reading =
        Reading.ofGlsl(
            """
        #extension GL_EXT_nonuniform_qualifier : require
        layout(set = 1, binding = 2) buffer A { ivec3 size; int levels; } a[];
        layout(binding = 3, rgba8) uniform image2DArray images[4];
        layout(binding = 4) uniform texture3D volume;
        layout(binding = 5) uniform sampler nearest;
        void main() {
          a[gl_WorkGroupID.x].size = imageSize(images[3]);
          a[0].levels = textureQueryLevels(sampler3D(volume, nearest));
        }""");

    assertThat(reading.shader().resources())
        .containsExactly(
            new Resource(1, 2, ResourceKind.STORAGE_BUFFER, Resource.UNSIZED),
            new Resource(0, 3, ResourceKind.IMAGE, 4),
            new Resource(0, 4, ResourceKind.TEXTURE, Resource.SINGLE),
            new Resource(0, 5, ResourceKind.SAMPLER, Resource.SINGLE))
        .inOrder();
    assertThat(reading.find("resource<256>"))
        .containsExactly(
            "resource<256>(variable: 1, 3, part: 0)", "resource<256>(variable: 2, 0, part: 0)");
    assertThat(reading.find("shape: image_2d_array")).hasSize(3);
  }
}
