package dev.wavesmith;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The size of one kernel's code, and what it needs to run.
 *
 * @param kernel its name
 * @param instructionsByKind with every kind; padding does not count, here or in {@code codeBytes}
 * @param sgprs like {@code vgprs}, as the object's metadata states them
 * @param spilledSgprs like {@code spilledVgprs}, the dwords that did not fit in their register file
 * @param scratchBytes for each lane: spills and local arrays
 * @param sharedBytes the LDS of a workgroup
 * @param occupancy the waves that one SIMD can hold, given the registers, LDS and workgroup size
 */
public record Statistics(
    String kernel,
    Map<Kind, Integer> instructionsByKind,
    int codeBytes,
    int sgprs,
    int vgprs,
    int spilledSgprs,
    int spilledVgprs,
    int scratchBytes,
    int sharedBytes,
    int occupancy) {
  /** Each instruction is of one kind. */
  public enum Kind {
    SCALAR_ALU,
    VECTOR_ALU,
    SCALAR_MEMORY,
    /** Accesses to buffers, images, global and scratch memory. */
    VECTOR_MEMORY,
    SHARED_MEMORY,
    BRANCH,
    /** Waits for memory. */
    WAIT,
    /** Barriers, cache controls, hints, no-ops and the program's end. */
    OTHER
  }

  /** Copies the map, in the order of the kinds. */
  public Statistics {
    instructionsByKind = Collections.unmodifiableMap(new TreeMap<>(instructionsByKind));
  }

  /** Of all kinds. */
  public int instructions() {
    return instructionsByKind.values().stream().mapToInt(count -> count).sum();
  }
}
