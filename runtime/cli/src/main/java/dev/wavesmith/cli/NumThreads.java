package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** glslang crashes on a size in HLSL's numthreads that is no constant, such as a missing macro. */
final class NumThreads {
  private static final Pattern ATTRIBUTE =
      Pattern.compile("(?i)\\bnumthreads\\s*\\(([^;{}]*?)\\)\\s*]");
  private static final Pattern NUMBERS = Pattern.compile("[\\d\\s,]*");

  private NumThreads() {}

  /** Tries the sizes as that of an array, where glslang does refuse what is no constant. */
  static void check(String preprocessed, Consumer<String> translate) {
    List<String> doubtful =
        ATTRIBUTE
            .matcher(preprocessed)
            .results()
            .map(attribute -> attribute.group(1).strip())
            .filter(sizes -> !NUMBERS.matcher(sizes).matches())
            .toList();
    for (String sizes : doubtful) {
      String harmless = ATTRIBUTE.matcher(preprocessed).replaceAll("numthreads(1, 1, 1)]");
      try {
        translate.accept(harmless + "\nstatic uint numthreads_[1 + uint3(" + sizes + ").x];");
      } catch (CompileException e) {
        // Any other error is the one to show.
        translate.accept(harmless);
        throw new CompileException("the sizes in numthreads(" + sizes + ") must be constants", e);
      }
    }
  }
}
