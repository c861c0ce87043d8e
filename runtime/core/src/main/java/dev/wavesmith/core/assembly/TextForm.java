package dev.wavesmith.core.assembly;

import java.util.Arrays;

/** One encoding of a mnemonic, with the text that its other bits stand for. */
public final class TextForm {
  final String name;
  final String suffix;
  final int dwords;

  /** How many different scalar registers and literals its sources may read; 0 for any number. */
  final int scalarSources;

  /** Its parts are the text after the mnemonic. */
  final Piece syntax;

  /** Those that can be half of a register. */
  final OperandShape[] halfOperands;

  /** With its suffix, unless that tells nothing. */
  String mnemonic = "";

  /** All those of its format, each with its name and bits. */
  Piece[] fields = {};

  /** The fixed bits are settled; the others have their defaults. */
  final Words start = new Words();

  TextForm(String name, Piece syntax, int dwords, int scalarSources) {
    this.name = name;
    suffix = syntax.text;
    this.dwords = dwords;
    this.scalarSources = scalarSources;
    this.syntax = syntax;
    halfOperands =
        Arrays.stream(syntax.parts)
            .filter(piece -> piece.style == Style.OPERAND)
            .map(Piece::operand)
            .filter(operand -> operand.needsHalf || operand.namesHalf)
            .toArray(OperandShape[]::new);
  }

  /** The mnemonic without a suffix. */
  public String name() {
    return name;
  }

  public String suffix() {
    return suffix;
  }

  /** The instruction with every field at its default. */
  public int[] defaults() {
    return Arrays.copyOf(start.values, dwords);
  }

  /** For each dword, the bits that the text does not set. */
  public int[] fixedMask() {
    return Arrays.copyOf(start.settled, dwords);
  }

  public boolean existsIn(int waveSize) {
    return ((start.values[Words.WAVE64] ^ waveSize / 64) & start.settled[Words.WAVE64]) == 0;
  }

  /** Whether the code has its fixed bits, as far as the code goes. */
  boolean matches(int[] code, int at) {
    return ((code[at] ^ start.values[0]) & start.settled[0]) == 0 && matchesRest(code, at);
  }

  private boolean matchesRest(int[] code, int at) {
    for (int i = 1; i < Math.min(dwords, code.length - at); i++) {
      if (((code[at + i] ^ start.values[i]) & start.settled[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  int fixedBitCount() {
    int count = 0;
    for (int i = 0; i < dwords; i++) {
      count += Integer.bitCount(start.settled[i]);
    }
    return count;
  }
}
