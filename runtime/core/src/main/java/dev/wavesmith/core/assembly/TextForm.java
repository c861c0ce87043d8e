package dev.wavesmith.core.assembly;

import java.util.Arrays;
import java.util.List;

/** One encoding of a mnemonic, with the text that its other bits stand for. */
public final class TextForm {
  final String name;
  final String suffix;
  final int dwords;

  /** How many different scalar registers and literals its sources may read; 0 for any number. */
  final int scalarSources;

  final List<Piece> pieces;

  /** All those of its format, each with its name and bits. */
  List<Piece> fields = List.of();

  /** The fixed bits are settled; the others have their defaults. */
  final Words start = new Words();

  TextForm(String name, String suffix, int dwords, int scalarSources, List<Piece> pieces) {
    this.name = name;
    this.suffix = suffix;
    this.dwords = dwords;
    this.scalarSources = scalarSources;
    this.pieces = pieces;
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
    for (int i = 0; i < Math.min(dwords, code.length - at); i++) {
      if (((code[at + i] ^ start.values[i]) & start.settled[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  int fixedBitCount() {
    return Arrays.stream(fixedMask()).map(Integer::bitCount).sum();
  }
}
