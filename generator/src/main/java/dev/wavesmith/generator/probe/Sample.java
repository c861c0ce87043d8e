package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.text.FieldBits;
import java.util.BitSet;
import java.util.List;

/** A text, and the code that LLVM makes of it. */
record Sample(String text, List<Integer> code) {
  int[] words() {
    return code.stream().mapToInt(Integer::intValue).toArray();
  }

  BitSet bits() {
    return FieldBits.ofWords(words());
  }
}
