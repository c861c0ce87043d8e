package dev.wavesmith.emulator.job;

/** What a binding holds, with the {@link Resource} that describes each of its elements. */
public enum DescriptorType {
  /** A {@link Resource.Buffer}. */
  STORAGE_BUFFER,
  /** A {@link Resource.Buffer}. */
  UNIFORM_BUFFER,
  /** A {@link Resource.TexelBuffer}. */
  STORAGE_TEXEL_BUFFER,
  /** A {@link Resource.TexelBuffer}. */
  UNIFORM_TEXEL_BUFFER,
  /** An {@link Image}. */
  STORAGE_IMAGE,
  /** An {@link Image}. */
  SAMPLED_IMAGE,
  /** A {@link Resource.Sampling}. */
  SAMPLER,
  /** A {@link Resource.Combined}. */
  COMBINED_IMAGE_SAMPLER
}
