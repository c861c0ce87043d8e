package dev.wavesmith.compiler.spirv;

/** The place of a texel, in NIR values. Those that the image has no use for are 0. */
record Texel(ImageUse image, int x, int y, int z, int sample) {}
