package dev.wavesmith.emulator.disassembler;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.assembly.InstructionReader;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The texts of the instructions that start in a stretch of some code. Positions count dwords. */
final class Listing {
  static final int STRETCH = 1 << 14;

  /** So that bytes which are no code are refused without reading them all. */
  private static final int STRETCHES_AT_ONCE = 16;

  /** How far into a stretch a guessed start may still be out of step with the instructions. */
  private static final int SETTLING = 32;

  /** One string for all, since a million small ones would keep the garbage collector busy. */
  private final String texts;

  private final IntList textStarts = new IntList();
  private final IntList positions = new IntList();
  private final Map<Integer, InstructionText> branches = new HashMap<>();
  private int end;

  /** The instructions before it belong to a wrong guess. */
  private int first;

  private @Nullable DecodeException failure;

  /**
   * Reads the stretches on all processors. Each starts at a guess, and is read again unless it
   * falls into step with the one before. Throws {@link DecodeException} for bits that have no text.
   */
  static List<Listing> of(InstructionSet isa, int[] code) {
    List<Listing> listings = new ArrayList<>();
    for (int at = 0; at < code.length; ) {
      int from = at;
      List<Listing> guesses =
          IntStream.range(0, Math.min(STRETCHES_AT_ONCE, (code.length - from - 1) / STRETCH + 1))
              .parallel()
              .mapToObj(
                  i -> new Listing(isa, code, from + i * STRETCH, from + (i + 1) * STRETCH, i > 0))
              .toList();
      for (int i = 0; i < guesses.size(); i++) {
        Listing listing =
            guesses.get(i).startAt(at)
                ? guesses.get(i)
                : new Listing(isa, code, at, from + (i + 1) * STRETCH, false);
        if (listing.failure != null) {
          throw listing.failure;
        }
        listings.add(listing);
        at = listing.end;
      }
    }
    return listings;
  }

  private Listing(InstructionSet isa, int[] code, int from, int to, boolean isGuess) {
    InstructionReader reader = new InstructionReader(isa.dialect(), isa.hardware().waveSize());
    StringBuilder all = new StringBuilder();
    for (end = from; end < Math.min(to, code.length) && failure == null; ) {
      InstructionText instruction = InstructionText.of(reader, code, end);
      String problem = instruction == null ? null : instruction.problem();
      if (instruction != null && problem == null) {
        if (instruction.branchTarget().isPresent()) {
          branches.put(positions.size(), instruction);
        }
        positions.add(end);
        textStarts.add(all.length());
        all.append(instruction.text());
        end = instruction.end();
      } else if (isGuess && end < from + SETTLING) {
        first = positions.size();
        end++;
      } else {
        failure =
            instruction == null || problem == null
                ? DecodeException.noInstruction(code, end, isa.hardware().processor())
                : DecodeException.invalid(instruction.form().name(), end, problem);
      }
    }
    textStarts.add(all.length());
    texts = all.toString();
  }

  /** Drops what comes before a position, and returns whether an instruction starts there. */
  private boolean startAt(int position) {
    while (first < limit() && position(first) < position) {
      first++;
    }
    return first < limit() && position(first) == position;
  }

  /** The number of its first instruction. */
  int first() {
    return first;
  }

  /** The number after that of its last instruction. */
  int limit() {
    return positions.size();
  }

  int textLength() {
    return texts.length();
  }

  int position(int instruction) {
    return positions.get(instruction);
  }

  void markTargets(BitSet targets) {
    branches.forEach(
        (instruction, branch) -> {
          int target = branch.branchTarget().orElseThrow();
          if (instruction >= first && target >= 0) {
            targets.set(target);
          }
        });
  }

  /** A branch names its target if {@code labels} has that position. */
  String text(int instruction, Map<Integer, String> labels) {
    InstructionText branch = branches.get(instruction);
    String label = branch == null ? null : labels.get(branch.branchTarget().orElseThrow());
    return branch != null && label != null
        ? branch.text(label)
        : texts.substring(textStarts.get(instruction), textStarts.get(instruction + 1));
  }
}
