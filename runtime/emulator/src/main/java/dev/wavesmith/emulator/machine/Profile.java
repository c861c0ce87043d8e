package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.object.Kernel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What the waves of some dispatches ran, and how long {@link Stopwatch} estimates that to take. */
public final class Profile {
  /** By position in a kernel's code, summed over all waves. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Counts(long[] runs, long[] issuing, long[] stalled) {
    Counts(int dwords) {
      this(new long[dwords], new long[dwords], new long[dwords]);
    }
  }

  private final Map<Kernel, Counts> kernels = new LinkedHashMap<>();

  Counts of(Kernel kernel) {
    return kernels.computeIfAbsent(kernel, key -> new Counts(key.image().code().length));
  }

  /** One for each wave that ran it; a dual instruction counts once. */
  public long instructions() {
    return sum(Counts::runs);
  }

  /** The sum of the waves' lifetimes, if each had a SIMD to itself. */
  public long cycles() {
    return issueCycles() + sum(Counts::stalled);
  }

  /** The part of {@link #cycles} that would be left if other waves filled every stall. */
  public long issueCycles() {
    return sum(Counts::issuing);
  }

  private long sum(Function<Counts, long[]> column) {
    return kernels.values().stream().map(column).flatMapToLong(LongStream::of).sum();
  }

  public String summary() {
    return String.format(Locale.ROOT, "%d instructions, %d cycles", instructions(), cycles());
  }

  /** A line for each instruction that ran: its offset, runs, issue cycles and stalled cycles. */
  public List<String> listing() {
    return kernels.entrySet().stream()
        .flatMap(
            entry ->
                IntStream.range(0, entry.getValue().runs().length)
                    .filter(position -> entry.getValue().runs()[position] > 0)
                    .mapToObj(position -> line(entry.getKey(), entry.getValue(), position)))
        .toList();
  }

  private static String line(Kernel kernel, Counts counts, int position) {
    InstructionText text = kernel.isa().text(kernel.image().code(), position);
    return String.format(
        Locale.ROOT,
        "%6x %9d %10d %10d  %s",
        position * Integer.BYTES,
        counts.runs()[position],
        counts.issuing()[position],
        counts.stalled()[position],
        text == null ? "?" : text.text());
  }
}
