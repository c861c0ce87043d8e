package dev.wavesmith.dsl.text;

import java.util.BitSet;
import java.util.List;

/** One encoding of a mnemonic, with the text that its other bits stand for. */
public record Spelling(String name, Body body, int opcode) {
  /**
   * What the mnemonics of one shape share in a format. The bit sets never change.
   *
   * @param free the bits that the text sets
   * @param defaults the other bits, without the opcode, and the defaults of the free ones
   * @param scalarSources how many scalar registers and literals the sources may read; 0 for any
   * @param onlyWaveSize 0 if it exists at every wave size
   */
  public record Body(
      TextFormat format,
      List<Piece> pieces,
      BitSet free,
      BitSet defaults,
      int scalarSources,
      int onlyWaveSize) {}

  /** For each dword, the bits that the text does not set. */
  public int[] fixedMask() {
    int[] mask = FieldBits.words(body.free(), body.format().dwords());
    for (int i = 0; i < mask.length; i++) {
      mask[i] = ~mask[i];
    }
    return mask;
  }

  /** The instruction with every field at its default. */
  public int[] defaults() {
    BitSet bits = (BitSet) body.defaults().clone();
    if (opcode >= 0) {
      FieldBits.set(bits, body.format().opcodeBits(), opcode);
    }
    return FieldBits.words(bits, body.format().dwords());
  }
}
