package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The device features, properties and extensions that a script may ask for. A shader that really
 * uses what the compiler or a processor lacks is refused by name when it is compiled.
 */
final class Requirements {
  /** Without the structure's name, since Vulkan has many features in two structures. */
  private static final Set<String> FEATURES =
      Set.of(
          "bufferDeviceAddress",
          "computeFullSubgroups",
          "descriptorBindingPartiallyBound",
          "descriptorBindingVariableDescriptorCount",
          "descriptorIndexing",
          "imageCubeArray",
          "maintenance4",
          "nullDescriptor",
          "robustBufferAccess",
          "robustImageAccess",
          "runtimeDescriptorArray",
          "samplerMirrorClampToEdge",
          "scalarBlockLayout",
          "shaderBufferFloat32AtomicAdd",
          "shaderBufferFloat32AtomicMinMax",
          "shaderBufferFloat32Atomics",
          "shaderBufferFloat64AtomicAdd",
          "shaderBufferFloat64AtomicMinMax",
          "shaderBufferFloat64Atomics",
          "shaderBufferInt64Atomics",
          "shaderExpectAssume",
          "shaderFloat16",
          "shaderFloat64",
          "shaderFloatControls2",
          "shaderImageFloat32AtomicAdd",
          "shaderImageFloat32AtomicMinMax",
          "shaderImageFloat32Atomics",
          "shaderImageGatherExtended",
          "shaderImageInt64Atomics",
          "shaderInt16",
          "shaderInt64",
          "shaderInt8",
          "shaderIntegerDotProduct",
          "shaderMaximalReconvergence",
          "shaderQuadControl",
          "shaderRelaxedExtendedInstruction",
          "shaderReplicatedComposites",
          "shaderSampledImageArrayDynamicIndexing",
          "shaderSampledImageArrayNonUniformIndexing",
          "shaderSharedFloat32AtomicAdd",
          "shaderSharedFloat32AtomicMinMax",
          "shaderSharedFloat32Atomics",
          "shaderSharedFloat64AtomicAdd",
          "shaderSharedFloat64AtomicMinMax",
          "shaderSharedFloat64Atomics",
          "shaderSharedInt64Atomics",
          "shaderStorageBufferArrayDynamicIndexing",
          "shaderStorageBufferArrayNonUniformIndexing",
          "shaderStorageImageArrayDynamicIndexing",
          "shaderStorageImageArrayNonUniformIndexing",
          "shaderStorageImageExtendedFormats",
          "shaderStorageImageMultisample",
          "shaderStorageImageReadWithoutFormat",
          "shaderStorageImageWriteWithoutFormat",
          "shaderStorageTexelBufferArrayDynamicIndexing",
          "shaderStorageTexelBufferArrayNonUniformIndexing",
          "shaderSubgroupExtendedTypes",
          "shaderSubgroupRotate",
          "shaderSubgroupRotateClustered",
          "shaderSubgroupUniformControlFlow",
          "shaderUniformBufferArrayDynamicIndexing",
          "shaderUniformBufferArrayNonUniformIndexing",
          "shaderUniformTexelBufferArrayDynamicIndexing",
          "shaderUniformTexelBufferArrayNonUniformIndexing",
          "shaderZeroInitializeWorkgroupMemory",
          "storageBuffer16BitAccess",
          "storageBuffer8BitAccess",
          "storagePushConstant16",
          "storagePushConstant8",
          "subgroupBroadcastDynamicId",
          "subgroupSizeControl",
          "uniformAndStorageBuffer16BitAccess",
          "uniformAndStorageBuffer8BitAccess",
          "uniformBufferStandardLayout",
          "variablePointers",
          "variablePointersStorageBuffer",
          "vulkanMemoryModel",
          "vulkanMemoryModelAvailabilityVisibilityChains",
          "vulkanMemoryModelDeviceScope",
          "workgroupMemoryExplicitLayout",
          "workgroupMemoryExplicitLayout16BitAccess",
          "workgroupMemoryExplicitLayout8BitAccess",
          "workgroupMemoryExplicitLayoutScalarBlockLayout");

  private static final Pattern SUBGROUP_SUPPORT =
      Pattern.compile(
          "SubgroupSupportedStages\\.compute|SubgroupSupportedOperations\\."
              + "(basic|vote|arithmetic|ballot|shuffle|shuffleRelative|clustered|quad)");

  private static final Pattern FLOAT_CONTROLS =
      Pattern.compile(
          "FloatControlsProperties\\.shader"
              + "(SignedZeroInfNanPreserve|DenormPreserve|DenormFlushToZero|RoundingModeRT[EZ])"
              + "Float(16|32|64)");

  private static final Set<String> EXTENSIONS =
      Set.of(
          "VK_EXT_descriptor_indexing",
          "VK_EXT_image_robustness",
          "VK_EXT_scalar_block_layout",
          "VK_EXT_shader_atomic_float",
          "VK_EXT_shader_atomic_float2",
          "VK_EXT_shader_image_atomic_int64",
          "VK_EXT_shader_replicated_composites",
          "VK_EXT_shader_subgroup_ballot",
          "VK_EXT_shader_subgroup_vote",
          "VK_EXT_subgroup_size_control",
          "VK_GOOGLE_decorate_string",
          "VK_GOOGLE_hlsl_functionality1",
          "VK_GOOGLE_user_type",
          "VK_KHR_16bit_storage",
          "VK_KHR_8bit_storage",
          "VK_KHR_buffer_device_address",
          "VK_KHR_device_group",
          "VK_KHR_format_feature_flags2",
          "VK_KHR_get_physical_device_properties2",
          "VK_KHR_maintenance4",
          "VK_KHR_relaxed_block_layout",
          "VK_KHR_sampler_mirror_clamp_to_edge",
          "VK_KHR_shader_atomic_int64",
          "VK_KHR_shader_expect_assume",
          "VK_KHR_shader_float16_int8",
          "VK_KHR_shader_float_controls",
          "VK_KHR_shader_float_controls2",
          "VK_KHR_shader_integer_dot_product",
          "VK_KHR_shader_maximal_reconvergence",
          "VK_KHR_shader_non_semantic_info",
          "VK_KHR_shader_quad_control",
          "VK_KHR_shader_relaxed_extended_instruction",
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
    if (!FEATURES.contains(name.substring(name.indexOf('.') + 1))
        && !SUBGROUP_SUPPORT.matcher(name).matches()) {
      throw new UnsupportedFeatureException("device feature " + name);
    }
  }

  static void property(String name) {
    if (!FLOAT_CONTROLS.matcher(name).matches()) {
      throw new UnsupportedFeatureException("device property " + name);
    }
  }

  static void extension(String name) {
    if (!EXTENSIONS.contains(name)) {
      throw new UnsupportedFeatureException("extension " + name);
    }
  }
}
