package dev.wavesmith.generator.probe;

import dev.wavesmith.core.assembly.Dialect;
import dev.wavesmith.core.assembly.InstructionReader;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.assembly.Line;
import dev.wavesmith.core.assembly.TextForm;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.tools.DialectPacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives every form of a target seeded operands and modifiers, and compares the two toolchains. */
final class EncodingComparison {
  private static final int STEPS = 40;
  private static final int SAMPLES = 4;
  private static final int ROUNDS = 12;
  private static final int[] LITERALS = {
    0x1234, 0x12345678, 0x3800, 0x3f000000, 1, -1, -100, 0xffff
  };

  private final Dialect dialect;
  private final int waveSize;
  private final LlvmMc llvm;
  private final Random random = new Random(1);
  private final Set<TextForm> untested = new LinkedHashSet<>();
  private final List<String> differences = new ArrayList<>();
  private final Map<String, Integer> unnamed = new HashMap<>();
  private int compared;

  EncodingComparison(Target target, String program) {
    dialect = Dialect.unpack(DialectPacker.pack(target.assembly()));
    waveSize = target.waveSize();
    llvm = Probe.llvm(program, target.processor(), target);
    dialect.forms().stream().filter(form -> form.existsIn(waveSize)).forEach(untested::add);
    // LLVM refuses most operands of some forms, so those get further and longer rounds.
    for (int round = 0; round < ROUNDS && !untested.isEmpty(); round++) {
      List<List<Integer>> codes = new ArrayList<>();
      for (int i = 0; i < Math.min(1 << round, Math.max(1, 2000 / untested.size())); i++) {
        untested.forEach(form -> walk(form, codes));
      }
      compare(codes);
    }
    untested.forEach(
        form ->
            differences.add(
                "LLVM took no instance of " + form.name() + hex(list(form.defaults()))));
  }

  List<String> differences() {
    return differences;
  }

  /** The instructions that LLVM takes from bits to text and back. */
  int compared() {
    return compared;
  }

  /** Changes a few free bits at a time, and keeps both what we decode and what we refuse. */
  private void walk(TextForm form, List<List<Integer>> codes) {
    int[] mask = form.fixedMask();
    int[] state = Arrays.copyOf(form.defaults(), mask.length + 1);
    int[] refused = null;
    boolean isValid = false;
    for (int step = 1; step <= STEPS; step++) {
      int[] next = state.clone();
      next[mask.length] = LITERALS[random.nextInt(LITERALS.length)];
      for (int changes = isValid ? 1 : random.nextInt(12); changes > 0; changes--) {
        int word = random.nextInt(mask.length);
        next[word] ^= Integer.rotateLeft(random.nextInt(1 << 9), random.nextInt(32)) & ~mask[word];
      }
      InstructionText text = InstructionText.of(dialect, waveSize, next, 0);
      if (text != null && text.problem() == null && text.form().equals(form)) {
        state = next;
        isValid = true;
      } else if (isWorthAsking(text)) {
        refused = next;
      }
      if (step % (STEPS / SAMPLES) == 0) {
        codes.add(list(state));
        codes.add(list(refused == null ? state : refused));
      }
    }
  }

  /** LLVM crashes on some values that have no name, which is slow; a few of each are enough. */
  private boolean isWorthAsking(@Nullable InstructionText refused) {
    String problem = refused == null ? null : refused.problem();
    return problem == null
        || !problem.contains("has no name")
        || unnamed.merge(problem, 1, Integer::sum) <= STEPS;
  }

  private void compare(List<List<Integer>> codes) {
    Map<List<Integer>, String> theirTexts = llvm.disassemble(codes);
    theirTexts.values().removeIf(text -> text.contains("/*") || isLlvmsMistake(text));
    Map<String, List<Integer>> valid =
        llvm.assemble(codes.stream().map(theirTexts::get).filter(t -> t != null).toList());
    // LLVM assembles some constants to code that its own decoder reads as something else.
    Map<List<Integer>, String> again = llvm.disassemble(valid.values());
    valid.entrySet().removeIf(entry -> !entry.getKey().equals(again.get(entry.getValue())));
    Map<String, List<Integer>> ourTexts = new HashMap<>();
    Set<String> mustAssemble = new LinkedHashSet<>();
    valid.forEach(
        (theirText, code) -> {
          compared++;
          Line line = new Line(theirText, dialect.symbols());
          int[] ours = new InstructionReader(dialect, waveSize).read(line);
          InstructionText text = InstructionText.of(dialect, waveSize, array(code), 0);
          if (ours == null || !list(ours).equals(code)) {
            differences.add(
                theirText
                    + hex(code)
                    + ", but for us"
                    + (ours == null ? ": " + line.error() : hex(list(ours))));
          } else if (text == null || text.problem() != null) {
            differences.add(
                theirText
                    + hex(code)
                    + " does not decode: "
                    + (text == null ? "" : text.problem()));
          } else {
            untested.remove(text.form());
            ourTexts.put(text.text(), code);
            mustAssemble.add(text.text());
          }
        });
    // LLVM may refuse an operand that we decode, but it must not read our text as other bits.
    for (List<Integer> code : codes) {
      InstructionText text = InstructionText.of(dialect, waveSize, array(code), 0);
      if (text != null && text.problem() == null && !isLlvmsMistake(text.text())) {
        ourTexts.putIfAbsent(text.text(), code.subList(0, text.end()));
      }
    }
    Map<String, List<Integer>> theirCodes = llvm.assemble(ourTexts.keySet());
    ourTexts.forEach(
        (text, code) -> {
          List<Integer> theirs = theirCodes.get(text);
          if (theirs == null ? mustAssemble.contains(text) : !theirs.equals(code)) {
            differences.add(
                "our "
                    + text
                    + hex(code)
                    + ", but for LLVM"
                    + (theirs == null ? " an error" : hex(theirs)));
          }
        });
  }

  private static boolean isLlvmsMistake(String text) {
    // No processor with dual instructions has this operand, and LLVM refuses it in all others.
    return (text.startsWith("v_dual") && text.contains("src_lds_direct"))
        // It does not count vcc as a double, where the instruction also reads it as a mask.
        || text.matches("v_div_fmas_f64 .*\\bvcc\\b.*")
        // It encodes sc1 here when the operands are not accumulators, and loses it when they are.
        || (text.startsWith("flat_atomic") && text.matches("\\w+_f64 .*a\\[.* sc1"));
  }

  private static List<Integer> list(int[] code) {
    return Arrays.stream(code).boxed().toList();
  }

  private static int[] array(List<Integer> code) {
    return code.stream().mapToInt(Integer::intValue).toArray();
  }

  private static String hex(List<Integer> code) {
    return code.stream().map("%08x"::formatted).collect(Collectors.joining(" ", " is ", ""));
  }
}
