package dev.wavesmith;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A compiled kernel, and where its code came from.
 *
 * @param instructions in the order of their offsets
 * @param padding what fills the code from its offset to the end
 * @param firedRules also those whose result a later rule replaced, or that nothing used
 */
public record Explanation(
    CodeObject object, List<Origin> instructions, Origin padding, Set<Definition> firedRules) {
  /** What made the instruction that starts {@code offset} bytes into the code. */
  public record Origin(int offset, Definition madeBy, Optional<SourceLine> source) {
    @Override
    public String toString() {
      return madeBy + source.map(line -> " at " + line).orElse("");
    }
  }

  /** Copies the collections. */
  public Explanation {
    instructions = List.copyOf(instructions);
    firedRules = Set.copyOf(firedRules);
  }

  /** The origin of the instruction or padding that holds a byte of the code. */
  public Origin at(int offset) {
    if (offset >= padding.offset()) {
      return padding;
    }
    int low = 0;
    for (int high = instructions.size(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (instructions.get(middle).offset() <= offset) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return instructions.get(low);
  }
}
