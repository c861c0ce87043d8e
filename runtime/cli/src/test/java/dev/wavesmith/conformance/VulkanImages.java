package dev.wavesmith.conformance;

import static dev.wavesmith.conformance.Lavapipe.check;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK14;
import org.lwjgl.vulkan.VkBufferImageCopy;
import org.lwjgl.vulkan.VkBufferViewCreateInfo;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkFormatProperties;
import org.lwjgl.vulkan.VkImageCreateInfo;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkSamplerCreateInfo;

/**
 * The images, samplers and texel buffers of one job. Lavapipe runs commands in order and has only
 * one layout, so there are no barriers.
 */
final class VulkanImages {
  private static final int GENERAL = VK10.VK_IMAGE_LAYOUT_GENERAL;

  private final VulkanDispatch dispatch;
  private final VkDevice device;
  private final MemoryStack stack;

  /** By the view from level 0. */
  private final Map<Image, Long> handles = new LinkedHashMap<>();

  private final List<Image> written = new ArrayList<>();

  VulkanImages(VulkanDispatch dispatch, VkDevice device, MemoryStack stack) {
    this.dispatch = dispatch;
    this.device = device;
    this.stack = stack;
  }

  static int constant(String name) {
    try {
      return VK14.class.getField(name).getInt(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private int format(String name, Binding binding) {
    int format = constant("VK_FORMAT_" + name);
    VkFormatProperties has = VkFormatProperties.malloc(stack);
    VK10.vkGetPhysicalDeviceFormatProperties(device.getPhysicalDevice(), format, has);
    String use =
        binding.type() == DescriptorType.COMBINED_IMAGE_SAMPLER
            ? "SAMPLED_IMAGE"
            : binding.type().name();
    if (((has.optimalTilingFeatures() | has.bufferFeatures())
            & constant("VK_FORMAT_FEATURE_" + use + "_BIT"))
        == 0) {
      throw new UnsupportedFeatureException(name + " as " + use + " on lavapipe");
    }
    return format;
  }

  LongBuffer bufferViews(Binding binding) {
    LongBuffer views = stack.callocLong(binding.elements().size());
    for (int i = 0; i < views.limit(); i++) {
      if (binding.elements().get(i) instanceof Resource.TexelBuffer texels) {
        VkBufferViewCreateInfo info =
            VkBufferViewCreateInfo.calloc(stack)
                .sType$Default()
                .buffer(dispatch.bufferOf(texels.memory()))
                .format(format(texels.format(), binding))
                .range(VK10.VK_WHOLE_SIZE);
        views.put(
            i,
            dispatch.own(
                handle -> VK10.vkCreateBufferView(device, info, null, handle),
                VK10::vkDestroyBufferView));
      }
    }
    return views;
  }

  VkDescriptorImageInfo.Buffer views(Binding binding) {
    VkDescriptorImageInfo.Buffer views =
        VkDescriptorImageInfo.calloc(binding.elements().size(), stack);
    for (Resource element : binding.elements()) {
      VkDescriptorImageInfo view = views.get().imageLayout(GENERAL);
      if (element instanceof Resource.Combined both) {
        view.imageView(view(both.image(), binding)).sampler(sampler(both.sampler()));
      } else if (element instanceof Resource.Sampling alone) {
        view.sampler(sampler(alone.sampler()));
      } else if (element instanceof Image image) {
        view.imageView(view(image, binding));
      }
    }
    return views.flip();
  }

  private long view(Image image, Binding binding) {
    ImageInfo shape = image.info();
    int format = format(shape.format(), binding);
    if (binding.type() == DescriptorType.STORAGE_IMAGE) {
      written.add(image);
    }
    String type = shape.dimension().name().replace("DIM_", "") + (shape.arrayed() ? "_ARRAY" : "");
    VkImageViewCreateInfo info =
        VkImageViewCreateInfo.calloc(stack)
            .sType$Default()
            .image(handles.computeIfAbsent(whole(image), unused -> create(shape, format)))
            .viewType(constant("VK_IMAGE_VIEW_TYPE_" + type))
            .format(format);
    info.subresourceRange()
        .set(
            aspect(shape),
            image.baseLevel(),
            shape.levels() - image.baseLevel(),
            0,
            shape.layers());
    return dispatch.own(
        handle -> VK10.vkCreateImageView(device, info, null, handle), VK10::vkDestroyImageView);
  }

  private static Image whole(Image image) {
    return new Image(image.info(), image.levels(), 0);
  }

  private static int aspect(ImageInfo shape) {
    return shape.format().startsWith("D")
        ? VK10.VK_IMAGE_ASPECT_DEPTH_BIT
        : VK10.VK_IMAGE_ASPECT_COLOR_BIT;
  }

  @SuppressWarnings("EnumOrdinal") // The constants stand in Vulkan's order.
  private long create(ImageInfo shape, int format) {
    boolean isCube = shape.dimension() == ImageInfo.Dimension.CUBE;
    VkImageCreateInfo info =
        VkImageCreateInfo.calloc(stack)
            .sType$Default()
            .flags(isCube ? VK10.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0)
            .imageType(isCube ? VK10.VK_IMAGE_TYPE_2D : shape.dimension().ordinal())
            .format(format)
            .mipLevels(shape.levels())
            .arrayLayers(shape.layers())
            .samples(shape.samples())
            .usage(
                VK10.VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                    | VK10.VK_IMAGE_USAGE_TRANSFER_DST_BIT
                    | VK10.VK_IMAGE_USAGE_SAMPLED_BIT
                    | VK10.VK_IMAGE_USAGE_STORAGE_BIT);
    info.extent().set(shape.width(), shape.height(), shape.depth());
    long image =
        dispatch.own(
            handle -> VK10.vkCreateImage(device, info, null, handle), VK10::vkDestroyImage);
    VkMemoryRequirements needs = VkMemoryRequirements.malloc(stack);
    VK10.vkGetImageMemoryRequirements(device, image, needs);
    VkMemoryAllocateInfo size =
        VkMemoryAllocateInfo.calloc(stack).sType$Default().allocationSize(needs.size());
    long backing =
        dispatch.own(
            handle -> VK10.vkAllocateMemory(device, size, null, handle), VK10::vkFreeMemory);
    check(VK10.vkBindImageMemory(device, image, backing, 0));
    return image;
  }

  @SuppressWarnings("EnumOrdinal") // The constants stand in Vulkan's order.
  private long sampler(Sampler sampler) {
    VkSamplerCreateInfo info =
        VkSamplerCreateInfo.calloc(stack)
            .sType$Default()
            .magFilter(sampler.magFilter().ordinal())
            .minFilter(sampler.minFilter().ordinal())
            .mipmapMode(sampler.mipFilter().ordinal())
            .addressModeU(sampler.addressU().ordinal())
            .addressModeV(sampler.addressV().ordinal())
            .addressModeW(sampler.addressW().ordinal())
            .borderColor(sampler.borderColor().ordinal())
            .mipLodBias(sampler.lodBias())
            .minLod(sampler.minLod())
            .maxLod(sampler.maxLod())
            .unnormalizedCoordinates(!sampler.normalizedCoordinates())
            .compareEnable(sampler.compare() != null)
            .compareOp(sampler.compare() == null ? 0 : sampler.compare().ordinal());
    return dispatch.own(
        handle -> VK10.vkCreateSampler(device, info, null, handle), VK10::vkDestroySampler);
  }

  /** Vulkan cannot copy samples, so those start with no defined value and are not kept. */
  void upload(VkCommandBuffer commands) {
    handles.forEach(
        (image, handle) -> {
          for (int level = 0;
              image.info().samples() == 1 && level < image.info().levels();
              level++) {
            Memory texels = image.levels().get(level);
            VK10.vkCmdCopyBufferToImage(
                commands, dispatch.bufferOf(texels), handle, GENERAL, region(image.info(), level));
          }
        });
  }

  void download(VkCommandBuffer commands) {
    for (Image image : written) {
      if (image.info().samples() == 1) {
        long texels = dispatch.bufferOf(image.levels().get(image.baseLevel()));
        VK10.vkCmdCopyImageToBuffer(
            commands,
            handles.get(whole(image)),
            GENERAL,
            texels,
            region(image.info(), image.baseLevel()));
      }
    }
  }

  private VkBufferImageCopy.Buffer region(ImageInfo shape, int level) {
    VkBufferImageCopy.Buffer region = VkBufferImageCopy.calloc(1, stack);
    region.imageSubresource().set(aspect(shape), level, 0, shape.layers());
    region
        .imageExtent()
        .set(shape.widthAt(level), shape.heightAt(level), Math.max(1, shape.depth() >> level));
    return region;
  }
}
