package dev.wavesmith.conformance.llama;

import dev.wavesmith.emulator.job.Memory;
import java.util.function.IntToDoubleFunction;

/** A buffer of elements in one format. */
record Tensor(Format format, Memory memory) {
  static Tensor of(Format format, int elements) {
    return new Tensor(format, new Memory(elements / format.blockElements * format.blockBytes));
  }

  double at(int index) {
    return format.get(memory, index);
  }

  /** Sets every element, in a format without blocks. */
  Tensor fill(IntToDoubleFunction value) {
    for (int i = 0; i < memory.size() / format.blockBytes; i++) {
      format.set(memory, i, value.applyAsDouble(i));
    }
    return this;
  }
}
