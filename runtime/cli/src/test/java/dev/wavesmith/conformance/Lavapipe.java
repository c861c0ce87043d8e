package dev.wavesmith.conformance;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkCreateDevice;
import static org.lwjgl.vulkan.VK10.vkCreateInstance;
import static org.lwjgl.vulkan.VK10.vkEnumeratePhysicalDevices;
import static org.lwjgl.vulkan.VK10.vkGetDeviceQueue;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceFeatures2;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceProperties2;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;

import java.nio.ByteBuffer;
import java.util.List;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.APIUtil;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.vulkan.VK;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceRobustness2FeaturesEXT;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderAtomicFloatFeaturesEXT;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;
import org.lwjgl.vulkan.VkQueue;

/** A thread's Vulkan device: Mesa's software driver, with every core feature that it has. */
final class Lavapipe {
  private static final List<String> EXTENSIONS =
      List.of("VK_EXT_robustness2", "VK_EXT_shader_atomic_float");

  /** A device compiles shaders on the thread of its queue, so one for all would be a bottleneck. */
  private static final ThreadLocal<Lavapipe> OF_THREAD = ThreadLocal.withInitial(Lavapipe::new);

  private static boolean loaded;

  final VkDevice device;
  final VkQueue queue;
  final int subgroupSize;

  static Lavapipe get() {
    return OF_THREAD.get();
  }

  private static synchronized void loadDriver() {
    if (loaded) {
      return;
    }
    // Loading the driver itself, without Vulkan's loader, rules out any other device.
    SharedLibrary driver =
        APIUtil.apiCreateLibrary(Environment.cached("lavapipe/lib/libvulkan_lvp.so").toString());
    Configuration.VULKAN_EXPLICIT_INIT.set(true);
    VK.create(name -> driver.getFunctionAddress("vk_icdGetInstanceProcAddr"));
    loaded = true;
  }

  private Lavapipe() {
    loadDriver();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPhysicalDevice physical = physicalDevice(stack);
      VkPhysicalDeviceVulkan11Properties properties =
          VkPhysicalDeviceVulkan11Properties.calloc(stack).sType$Default();
      vkGetPhysicalDeviceProperties2(
          physical, VkPhysicalDeviceProperties2.calloc(stack).sType$Default().pNext(properties));
      subgroupSize = properties.subgroupSize();
      device = logicalDevice(stack, physical);
      PointerBuffer handle = stack.mallocPointer(1);
      vkGetDeviceQueue(device, 0, 0, handle);
      queue = new VkQueue(handle.get(0), device);
    }
  }

  private static VkPhysicalDevice physicalDevice(MemoryStack stack) {
    PointerBuffer handle = stack.mallocPointer(1);
    VkInstanceCreateInfo info =
        VkInstanceCreateInfo.calloc(stack)
            .sType$Default()
            .pApplicationInfo(
                VkApplicationInfo.calloc(stack).sType$Default().apiVersion(VK_API_VERSION_1_3));
    check(vkCreateInstance(info, null, handle));
    VkInstance instance = new VkInstance(handle.get(0), info);
    check(vkEnumeratePhysicalDevices(instance, stack.ints(1), handle));
    return new VkPhysicalDevice(handle.get(0), instance);
  }

  private static VkDevice logicalDevice(MemoryStack stack, VkPhysicalDevice physical) {
    VkPhysicalDeviceFeatures2 features =
        VkPhysicalDeviceFeatures2.calloc(stack)
            .sType$Default()
            .pNext(VkPhysicalDeviceVulkan11Features.calloc(stack).sType$Default())
            .pNext(VkPhysicalDeviceVulkan12Features.calloc(stack).sType$Default())
            .pNext(VkPhysicalDeviceVulkan13Features.calloc(stack).sType$Default())
            .pNext(VkPhysicalDeviceRobustness2FeaturesEXT.calloc(stack).sType$Default())
            .pNext(VkPhysicalDeviceShaderAtomicFloatFeaturesEXT.calloc(stack).sType$Default());
    vkGetPhysicalDeviceFeatures2(physical, features);
    VkDeviceCreateInfo info =
        VkDeviceCreateInfo.calloc(stack)
            .sType$Default()
            .pNext(features.address())
            .pQueueCreateInfos(
                VkDeviceQueueCreateInfo.calloc(1, stack)
                    .sType$Default()
                    .pQueuePriorities(stack.floats(1)))
            .ppEnabledExtensionNames(
                stack.pointers(EXTENSIONS.stream().map(stack::UTF8).toArray(ByteBuffer[]::new)));
    PointerBuffer handle = stack.mallocPointer(1);
    check(vkCreateDevice(physical, info, null, handle));
    return new VkDevice(handle.get(0), physical, info);
  }

  static void check(int result) {
    if (result != VK_SUCCESS) {
      throw new IllegalStateException("lavapipe returned VkResult " + result);
    }
  }
}
