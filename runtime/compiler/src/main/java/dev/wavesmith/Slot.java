package dev.wavesmith;

import org.jspecify.annotations.Nullable;

/**
 * The place of one image or sampler of an OpenCL kernel. Each series counts from 0, in the order of
 * the arguments; the samplers that the kernel states itself come last, each state once.
 *
 * @param argument its number among the kernel's arguments; -1 for such a sampler
 * @param literal the state of such a sampler; otherwise null
 */
public record Slot(
    String kernel, Series series, int number, int argument, @Nullable Sampler literal) {
  /** What a slot holds. */
  public enum Series {
    /** A read-only image. */
    TEXTURE,
    /** An image that can be written. */
    IMAGE,
    SAMPLER
  }
}
