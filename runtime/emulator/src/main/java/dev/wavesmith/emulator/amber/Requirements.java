package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import java.util.Set;

/** The device features and extensions that a script may ask for. */
final class Requirements {
  // A shader that really uses what the compiler lacks is refused by the name of its capability.
  private static final Set<String> FEATURES =
      Set.of(
          "robustBufferAccess",
          "shaderFloat64",
          "shaderInt16",
          "shaderInt64",
          "shaderStorageImageMultisample",
          "shaderStorageImageExtendedFormats",
          "shaderStorageBufferArrayDynamicIndexing",
          "shaderUniformBufferArrayDynamicIndexing",
          "BufferDeviceAddressFeatures.bufferDeviceAddress",
          "DescriptorIndexingFeatures.runtimeDescriptorArray",
          "DescriptorIndexingFeatures.shaderStorageBufferArrayNonUniformIndexing",
          "DescriptorIndexingFeatures.shaderUniformBufferArrayNonUniformIndexing",
          "Float16Int8Features.shaderFloat16",
          "Float16Int8Features.shaderInt8",
          "Storage16BitFeatures.storageBuffer16BitAccess",
          "Storage16BitFeatures.storagePushConstant16",
          "Storage16BitFeatures.uniformAndStorageBuffer16BitAccess",
          "Storage8BitFeatures.storageBuffer8BitAccess",
          "Storage8BitFeatures.storagePushConstant8",
          "Storage8BitFeatures.uniformAndStorageBuffer8BitAccess",
          "SubgroupSizeControl.computeFullSubgroups",
          "SubgroupSizeControl.subgroupSizeControl",
          "SubgroupSupportedOperations.arithmetic",
          "SubgroupSupportedOperations.ballot",
          "SubgroupSupportedOperations.basic",
          "SubgroupSupportedOperations.clustered",
          "SubgroupSupportedOperations.quad",
          "SubgroupSupportedOperations.shuffle",
          "SubgroupSupportedOperations.shuffleRelative",
          "SubgroupSupportedOperations.vote",
          "SubgroupSupportedStages.compute",
          "VariablePointerFeatures.variablePointers",
          "VariablePointerFeatures.variablePointersStorageBuffer",
          "VulkanMemoryModelFeatures.vulkanMemoryModel",
          "VulkanMemoryModelFeatures.vulkanMemoryModelDeviceScope");

  private static final Set<String> EXTENSIONS =
      Set.of(
          "VK_EXT_descriptor_indexing",
          "VK_EXT_scalar_block_layout",
          "VK_EXT_shader_atomic_float",
          "VK_EXT_shader_replicated_composites",
          "VK_EXT_subgroup_size_control",
          "VK_KHR_16bit_storage",
          "VK_KHR_8bit_storage",
          "VK_KHR_buffer_device_address",
          "VK_KHR_get_physical_device_properties2",
          "VK_KHR_relaxed_block_layout",
          "VK_KHR_shader_atomic_int64",
          "VK_KHR_shader_expect_assume",
          "VK_KHR_shader_float16_int8",
          "VK_KHR_shader_float_controls",
          "VK_KHR_shader_float_controls2",
          "VK_KHR_shader_integer_dot_product",
          "VK_KHR_shader_maximal_reconvergence",
          "VK_KHR_shader_non_semantic_info",
          "VK_KHR_shader_quad_control",
          "VK_KHR_shader_subgroup_extended_types",
          "VK_KHR_shader_subgroup_rotate",
          "VK_KHR_shader_subgroup_uniform_control_flow",
          "VK_KHR_spirv_1_4",
          "VK_KHR_storage_buffer_storage_class",
          "VK_KHR_uniform_buffer_standard_layout",
          "VK_KHR_variable_pointers",
          "VK_KHR_vulkan_memory_model",
          "VK_KHR_workgroup_memory_explicit_layout",
          "VK_KHR_zero_initialize_workgroup_memory");

  private Requirements() {}

  static void feature(String name) {
    if (!FEATURES.contains(name)) {
      throw new UnsupportedFeatureException("device feature " + name);
    }
  }

  static void extension(String name) {
    if (!EXTENSIONS.contains(name)) {
      throw new UnsupportedFeatureException("extension " + name);
    }
  }
}
