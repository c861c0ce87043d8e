package dev.wavesmith.core.machine;

/**
 * How a field names a register or constant. Inline constants and the literal keep their codes.
 *
 * @param sgpr what is added to a scalar register's code, after the shift; -1 if it takes none
 * @param vgpr what is added to a vector register's number; -1 if it takes none
 * @param off the code of an operand that is left out; -1 if there is none
 * @param half what is added for the high half of a 16-bit operand, and so also the first vector
 *     register that such an operand cannot name; 0 if the field names whole registers
 * @param list how many registers of a run get a byte of the field each; 0 if only the first is
 *     named
 */
public record OperandKind(
    int sgpr, int shift, int vgpr, boolean inline, boolean literal, int off, int half, int list) {}
