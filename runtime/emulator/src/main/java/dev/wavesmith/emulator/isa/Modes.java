package dev.wavesmith.emulator.isa;

/**
 * The state of a wave that changes what an instruction does.
 *
 * @param flushes bit 0 if 32-bit denormal sources count as zero, and bit 1 if such results do
 * @param indexed the vector operands to which {@code index} is added: bits 0 to 2 are the sources,
 *     and bit 3 is the result
 * @param firstAccumulator the vector register at which the accumulators start
 */
public record Modes(int flushes, int indexed, int index, int firstAccumulator) {}
