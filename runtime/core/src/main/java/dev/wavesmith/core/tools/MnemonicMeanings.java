package dev.wavesmith.core.tools;

import dev.wavesmith.core.hazard.Hazard;
import java.util.List;

/** What is generated so that the emulator can run instructions that the compiler cannot encode. */
public interface MnemonicMeanings {
  /** Stands for the suffix of the second half of a dual instruction, which is no mnemonic. */
  String SECOND_SUFFIX = "+";

  /**
   * Rows that end in a semicolon, of three kinds. Meanings are numbered in their order, and the
   * opcodes of entries follow those of the compiler's instructions.
   *
   * <pre>
   * meaning NAME RESULTS OPERAND:WIDTH:PLACE:[f]:[DEFAULT]...
   * entry MNEMONIC:SUFFIX MEANING CLASS_BITS FIELD:VALUE...
   * LIST NAME OTHER_NAME
   * </pre>
   */
  String table();

  /** Those of the compiler's instructions and the entries together. */
  List<Hazard> allHazards();

  /** Performs a meaning, and returns whether it has a body. */
  boolean run(int meaning, Lanes lanes);
}
