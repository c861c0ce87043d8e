package dev.wavesmith.compiler.object;

import dev.wavesmith.core.IntList;

/**
 * The finished code of a kernel, and what it needs to run.
 *
 * @param words already padded to {@link CodeObjectWriter#paddedCodeBytes}
 * @param scratchBytes for each lane
 */
public record KernelCode(
    IntList words, int sgprs, int vgprs, int scratchBytes, int spilledSgprs, int spilledVgprs) {}
