package dev.wavesmith.core.machine;

/** The generated encodings of a target. An instruction's forms are numbered shortest first. */
public interface Encoder {
  int formCount(int opcode);

  /** Packs the packer's operands in one form, and returns whether they fit it. */
  boolean encode(Packer packer, int opcode, int form);
}
