package dev.wavesmith.cli;

import dev.wavesmith.UnsupportedFeatureException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pair of a Vulkan 1.x and a SPIR-V 1.x version.
 *
 * @param vulkan the minor version, as is {@code spirv}
 */
record TargetEnvironment(int vulkan, int spirv) {
  private static final Pattern NAME = Pattern.compile("(?:vulkan1\\.([0-4]))?(?:spv1\\.([0-6]))?");

  /** By Vulkan version, the newest SPIR-V that it takes. */
  private static final List<Integer> NEWEST_SPIRV = List.of(0, 3, 5, 6, 6);

  /**
   * Reads a name as SPIRV-Tools spells it: {@code spv1.3}, {@code vulkan1.2}, {@code
   * vulkan1.1spv1.4}.
   */
  static TargetEnvironment parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (name.isEmpty() || !parts.matches()) {
      throw new UnsupportedFeatureException("target environment " + name);
    }
    if (parts.group(2) == null) {
      int vulkan = Integer.parseInt(parts.group(1));
      return new TargetEnvironment(vulkan, NEWEST_SPIRV.get(vulkan));
    }
    int spirv = Integer.parseInt(parts.group(2));
    int vulkan = 0;
    while (NEWEST_SPIRV.get(vulkan) < spirv) {
      vulkan++;
    }
    return new TargetEnvironment(vulkan, spirv);
  }

  int vulkanVersion() {
    return (1 << 22) | (vulkan << 12);
  }

  /** As in a module's header. */
  int spirvVersion() {
    return (1 << 16) | (spirv << 8);
  }
}
