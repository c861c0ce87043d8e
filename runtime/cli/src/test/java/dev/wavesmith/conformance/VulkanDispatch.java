package dev.wavesmith.conformance;

import static dev.wavesmith.conformance.Lavapipe.check;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;
import static org.lwjgl.vulkan.VK10.vkAllocateCommandBuffers;
import static org.lwjgl.vulkan.VK10.vkAllocateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkAllocateMemory;
import static org.lwjgl.vulkan.VK10.vkBeginCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkBindBufferMemory;
import static org.lwjgl.vulkan.VK10.vkCmdBindDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCmdBindPipeline;
import static org.lwjgl.vulkan.VK10.vkCmdDispatch;
import static org.lwjgl.vulkan.VK10.vkCmdPushConstants;
import static org.lwjgl.vulkan.VK10.vkCreateBuffer;
import static org.lwjgl.vulkan.VK10.vkCreateCommandPool;
import static org.lwjgl.vulkan.VK10.vkCreateComputePipelines;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineLayout;
import static org.lwjgl.vulkan.VK10.vkCreateShaderModule;
import static org.lwjgl.vulkan.VK10.vkEndCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkGetBufferMemoryRequirements;
import static org.lwjgl.vulkan.VK10.vkMapMemory;
import static org.lwjgl.vulkan.VK10.vkQueueSubmit;
import static org.lwjgl.vulkan.VK10.vkQueueWaitIdle;
import static org.lwjgl.vulkan.VK10.vkUpdateDescriptorSets;
import static org.lwjgl.vulkan.VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
import static org.lwjgl.vulkan.VK12.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
import static org.lwjgl.vulkan.VK12.vkGetBufferDeviceAddress;

import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkAllocationCallbacks;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkMemoryAllocateFlagsInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** The Vulkan objects of one job, which live until it is closed. */
final class VulkanDispatch implements AutoCloseable {
  private static final int PUSH_CONSTANT_BYTES = 256;

  private record Allocation(long buffer, long address, ByteBuffer mapped) {}

  interface Creator {
    int create(LongBuffer handle);
  }

  interface Destroyer {
    void destroy(VkDevice device, long handle, VkAllocationCallbacks allocator);
  }

  private final VkDevice device;
  private final VkQueue queue;
  private final MemoryStack stack;
  private final ComputeJob job;
  private final VulkanImages images;
  private final Map<Memory, Allocation> allocations = new HashMap<>();
  private final Deque<Runnable> releases = new ArrayDeque<>();

  VulkanDispatch(Lavapipe lavapipe, MemoryStack stack, ComputeJob job) {
    this.device = lavapipe.device;
    this.queue = lavapipe.queue;
    this.stack = stack;
    this.job = job;
    images = new VulkanImages(this, device, stack);
  }

  void run() {
    job.memories().stream()
        .filter(memory -> memory.size() > 0)
        .forEach(memory -> allocations.put(memory, allocate(memory)));
    int setCount = 1 + job.bindings().stream().mapToInt(Binding::set).max().orElse(0);
    LongBuffer setLayouts =
        stack.longs(IntStream.range(0, setCount).mapToLong(this::setLayout).toArray());
    long layout = pipelineLayout(setLayouts);
    byte[] pushed = job.pushConstants().resolve(memory -> allocations.get(memory).address());

    VkCommandBuffer commands = commandBuffer();
    check(vkBeginCommandBuffer(commands, VkCommandBufferBeginInfo.calloc(stack).sType$Default()));
    LongBuffer sets = descriptorSets(setLayouts);
    images.upload(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline(layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, sets, null);
    vkCmdPushConstants(
        commands,
        layout,
        VK_SHADER_STAGE_COMPUTE_BIT,
        0,
        stack.calloc(PUSH_CONSTANT_BYTES).put(0, pushed));
    vkCmdDispatch(commands, job.groupsX(), job.groupsY(), job.groupsZ());
    images.download(commands);
    check(vkEndCommandBuffer(commands));

    check(
        vkQueueSubmit(
            queue,
            VkSubmitInfo.calloc(stack).sType$Default().pCommandBuffers(stack.pointers(commands)),
            VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
    allocations.forEach((memory, allocation) -> allocation.mapped().get(0, memory.bytes()));
  }

  long own(Creator creator, Destroyer destroyer) {
    LongBuffer result = stack.mallocLong(1);
    check(creator.create(result));
    long handle = result.get(0);
    releases.push(() -> destroyer.destroy(device, handle, null));
    return handle;
  }

  private Allocation allocate(Memory memory) {
    VkBufferCreateInfo bufferInfo =
        VkBufferCreateInfo.calloc(stack)
            .sType$Default()
            .size(memory.size())
            .usage(
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                    | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                    | VK10.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                    | VK10.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
                    | VK10.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
                    | VK10.VK_BUFFER_USAGE_TRANSFER_DST_BIT
                    | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    long buffer =
        own(handle -> vkCreateBuffer(device, bufferInfo, null, handle), VK10::vkDestroyBuffer);
    VkMemoryRequirements needs = VkMemoryRequirements.malloc(stack);
    vkGetBufferMemoryRequirements(device, buffer, needs);
    // Lavapipe has one memory type, which the host can see.
    VkMemoryAllocateInfo memoryInfo =
        VkMemoryAllocateInfo.calloc(stack)
            .sType$Default()
            .allocationSize(needs.size())
            .pNext(
                VkMemoryAllocateFlagsInfo.calloc(stack)
                    .sType$Default()
                    .flags(VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT));
    long backing =
        own(handle -> vkAllocateMemory(device, memoryInfo, null, handle), VK10::vkFreeMemory);
    check(vkBindBufferMemory(device, buffer, backing, 0));
    PointerBuffer mapped = stack.mallocPointer(1);
    check(vkMapMemory(device, backing, 0, VK_WHOLE_SIZE, 0, mapped));
    long address =
        vkGetBufferDeviceAddress(
            device, VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(buffer));
    return new Allocation(
        buffer, address, mapped.getByteBuffer(0, memory.size()).put(0, memory.bytes()));
  }

  private static int descriptorType(Binding binding) {
    return VulkanImages.constant("VK_DESCRIPTOR_TYPE_" + binding.type());
  }

  private long setLayout(int set) {
    List<Binding> bindings =
        job.bindings().stream().filter(binding -> binding.set() == set).toList();
    VkDescriptorSetLayoutBinding.Buffer entries =
        VkDescriptorSetLayoutBinding.calloc(bindings.size(), stack);
    for (Binding binding : bindings) {
      entries
          .get()
          .binding(binding.binding())
          .descriptorType(descriptorType(binding))
          .descriptorCount(binding.elements().size())
          .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT);
    }
    VkDescriptorSetLayoutCreateInfo info =
        VkDescriptorSetLayoutCreateInfo.calloc(stack).sType$Default().pBindings(entries.flip());
    return own(
        handle -> vkCreateDescriptorSetLayout(device, info, null, handle),
        VK10::vkDestroyDescriptorSetLayout);
  }

  private long pipelineLayout(LongBuffer setLayouts) {
    VkPipelineLayoutCreateInfo info =
        VkPipelineLayoutCreateInfo.calloc(stack)
            .sType$Default()
            .pSetLayouts(setLayouts)
            .pPushConstantRanges(
                VkPushConstantRange.calloc(1, stack)
                    .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT)
                    .size(PUSH_CONSTANT_BYTES));
    return own(
        handle -> vkCreatePipelineLayout(device, info, null, handle),
        VK10::vkDestroyPipelineLayout);
  }

  private LongBuffer descriptorSets(LongBuffer setLayouts) {
    VkDescriptorPoolSize.Buffer sizes = VkDescriptorPoolSize.calloc(job.bindings().size(), stack);
    job.bindings()
        .forEach(binding -> sizes.get().set(descriptorType(binding), binding.elements().size()));
    VkDescriptorPoolCreateInfo poolInfo =
        VkDescriptorPoolCreateInfo.calloc(stack)
            .sType$Default()
            .maxSets(setLayouts.remaining())
            .pPoolSizes(sizes.flip());
    long pool =
        own(
            handle -> vkCreateDescriptorPool(device, poolInfo, null, handle),
            VK10::vkDestroyDescriptorPool);
    LongBuffer sets = stack.mallocLong(setLayouts.remaining());
    check(
        vkAllocateDescriptorSets(
            device,
            VkDescriptorSetAllocateInfo.calloc(stack)
                .sType$Default()
                .descriptorPool(pool)
                .pSetLayouts(setLayouts),
            sets));
    for (Binding binding : job.bindings()) {
      VkWriteDescriptorSet.Buffer write =
          VkWriteDescriptorSet.calloc(1, stack)
              .sType$Default()
              .dstSet(sets.get(binding.set()))
              .dstBinding(binding.binding())
              .descriptorType(descriptorType(binding))
              .descriptorCount(binding.elements().size());
      switch (binding.type()) {
        case STORAGE_BUFFER, UNIFORM_BUFFER -> write.pBufferInfo(ranges(binding));
        case STORAGE_TEXEL_BUFFER, UNIFORM_TEXEL_BUFFER ->
            write.pTexelBufferView(images.bufferViews(binding));
        default -> write.pImageInfo(images.views(binding));
      }
      vkUpdateDescriptorSets(device, write, null);
    }
    return sets;
  }

  private VkDescriptorBufferInfo.Buffer ranges(Binding binding) {
    VkDescriptorBufferInfo.Buffer ranges =
        VkDescriptorBufferInfo.calloc(binding.elements().size(), stack);
    for (Resource element : binding.elements()) {
      if (element instanceof Resource.Buffer buffer) {
        ranges.get().set(bufferOf(buffer.memory()), buffer.offset(), buffer.range());
      } else {
        ranges.get().set(VK_NULL_HANDLE, 0, VK_WHOLE_SIZE);
      }
    }
    return ranges.flip();
  }

  long bufferOf(Memory memory) {
    return allocations.get(memory).buffer();
  }

  private long pipeline(long layout) {
    Shader shader = job.shader();
    ByteBuffer code = MemoryUtil.memAlloc(shader.spirv().length).put(0, shader.spirv());
    releases.push(() -> MemoryUtil.memFree(code));
    VkShaderModuleCreateInfo moduleInfo =
        VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(code);
    long module =
        own(
            handle -> vkCreateShaderModule(device, moduleInfo, null, handle),
            VK10::vkDestroyShaderModule);
    VkComputePipelineCreateInfo.Buffer info =
        VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
    info.stage()
        .sType$Default()
        .stage(VK_SHADER_STAGE_COMPUTE_BIT)
        .module(module)
        .pName(stack.UTF8(shader.entryPoint()))
        .pSpecializationInfo(specialization(shader.specialization()));
    return own(
        handle -> vkCreateComputePipelines(device, VK_NULL_HANDLE, info, null, handle),
        VK10::vkDestroyPipeline);
  }

  /** Mesa takes the low bytes of an entry that is wider than its constant. */
  private VkSpecializationInfo specialization(Map<Integer, Long> constants) {
    VkSpecializationMapEntry.Buffer entries =
        VkSpecializationMapEntry.calloc(constants.size(), stack);
    ByteBuffer data = stack.malloc(Long.BYTES * constants.size());
    constants.forEach(
        (id, bits) -> {
          entries.get().set(id, data.position(), Long.BYTES);
          data.putLong(bits);
        });
    return VkSpecializationInfo.calloc(stack).pMapEntries(entries.flip()).pData(data.flip());
  }

  private VkCommandBuffer commandBuffer() {
    VkCommandPoolCreateInfo poolInfo = VkCommandPoolCreateInfo.calloc(stack).sType$Default();
    long pool =
        own(
            handle -> vkCreateCommandPool(device, poolInfo, null, handle),
            VK10::vkDestroyCommandPool);
    PointerBuffer handle = stack.mallocPointer(1);
    check(
        vkAllocateCommandBuffers(
            device,
            VkCommandBufferAllocateInfo.calloc(stack)
                .sType$Default()
                .commandPool(pool)
                .commandBufferCount(1),
            handle));
    return new VkCommandBuffer(handle.get(0), device);
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
  }
}
