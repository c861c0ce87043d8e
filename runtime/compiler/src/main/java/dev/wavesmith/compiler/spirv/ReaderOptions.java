package dev.wavesmith.compiler.spirv;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a module leaves open.
 *
 * @param entryPoint may be null if the module has one compute entry point, or one named main
 * @param waveSize the size of a subgroup
 * @param specializationLiterals by SpecId: decimal or hex numbers, floats, true or false, read by
 *     the constant's type. Hex gives the bits, also of a float. An unknown id is an error.
 * @param specializationBits by SpecId. An unknown id is ignored, as in Vulkan.
 */
public record ReaderOptions(
    @Nullable String entryPoint,
    int waveSize,
    Map<Integer, String> specializationLiterals,
    Map<Integer, Long> specializationBits) {}
