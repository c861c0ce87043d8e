package dev.wavesmith.generator.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks LLVM's assembler and disassembler about many instructions at a time. */
public final class LlvmMc {
  public static final String DEFAULT_PROGRAM = "llvm-mc-22";

  private static final int BATCH = 20_000;
  private static final String ENCODING = "; encoding: [";
  private static final Pattern ERROR = Pattern.compile("(?m)^<stdin>:(\\d+):\\d+: error");

  private static final Pattern WARNING = Pattern.compile("(?m)^<stdin>:(\\d+):\\d+: warning");
  private static final int CRASH_BATCH = 2_000;
  private static final int INVALID = -1;

  private record Output(boolean hasCrashed, List<String> lines, String errors) {}

  private final List<String> command;

  /** An instruction that no question has. It stands between the disassembler's answers. */
  private final int marker;

  /**
   * For one processor and wave size.
   *
   * @param nop an instruction whose low bits may be anything
   * @param hasHalves whether 16-bit operands are halves of registers
   */
  public LlvmMc(String program, String processor, int waveSize, int nop, boolean hasHalves) {
    marker = nop | 0x7e57;
    command =
        List.of(
            program,
            "-triple=amdgcn-amd-amdhsa",
            "-mcpu=" + processor,
            "-mattr=+wavefrontsize" + waveSize + (hasHalves ? ",+real-true16" : ""));
  }

  /** The text of the instruction that each code starts with. One that does not decode has none. */
  public Map<List<Integer>, String> disassemble(Collection<List<Integer>> codes) {
    return inBatches(codes, this::disassembleBatch);
  }

  /** The code of each text. One that does not assemble has none. */
  public Map<String, List<Integer>> assemble(Collection<String> texts) {
    return inBatches(texts, this::assembleBatch);
  }

  private static <Q, A> Map<Q, A> inBatches(
      Collection<Q> all, Function<List<Q>, @Nullable Map<Q, A>> ask) {
    List<Q> questions = all.stream().distinct().toList();
    Map<Q, A> answers = new HashMap<>();
    for (int at = 0; at < questions.size(); at += BATCH) {
      answer(questions.subList(at, Math.min(questions.size(), at + BATCH)), ask, answers);
    }
    return answers;
  }

  /** A question that spoils its batch is found by splitting the batch, and has no answer. */
  private static <Q, A> void answer(
      List<Q> questions, Function<List<Q>, @Nullable Map<Q, A>> ask, Map<Q, A> answers) {
    Map<Q, A> batch = ask.apply(questions);
    if (batch != null) {
      answers.putAll(batch);
    } else if (questions.size() > 1) {
      answer(questions.subList(0, questions.size() / 2), ask, answers);
      answer(questions.subList(questions.size() / 2, questions.size()), ask, answers);
    }
  }

  private @Nullable Map<List<Integer>, String> disassembleBatch(List<List<Integer>> codes) {
    StringBuilder input = new StringBuilder();
    append(input, List.of(marker));
    for (List<Integer> code : codes) {
      append(input, code);
      append(input, List.of(marker));
    }
    Output output = run("-disassemble", input);
    if (output.hasCrashed()) {
      List<List<Integer>> harmless = withoutCrashes(codes);
      return harmless.size() < codes.size() ? disassembleBatch(harmless) : null;
    }
    Map<List<Integer>, String> texts = new HashMap<>();
    int index = -1;
    for (String line : output.lines()) {
      if (line.equals(output.lines().get(0))) {
        index++;
      } else if (index < codes.size()) {
        texts.putIfAbsent(codes.get(index), line.split(";", 2)[0].strip());
      }
    }
    return index == codes.size() ? texts : null;
  }

  /**
   * A crash loses the answers but not the warnings, so an invalid dword before each question tells
   * how far LLVM came.
   */
  private List<List<Integer>> withoutCrashes(List<List<Integer>> codes) {
    List<List<Integer>> harmless = new ArrayList<>();
    for (int at = 0; at < codes.size(); ) {
      List<List<Integer>> part = codes.subList(at, Math.min(codes.size(), at + CRASH_BATCH));
      StringBuilder input = new StringBuilder();
      for (List<Integer> code : part) {
        append(input, List.of(INVALID));
        append(input, code);
      }
      Output output = run("-disassemble", input);
      int passed =
          output.hasCrashed()
              ? WARNING
                  .matcher(output.errors())
                  .results()
                  .mapToInt(warning -> (Integer.parseInt(warning.group(1)) - 1) / 2)
                  .max()
                  .orElse(0)
              : part.size();
      harmless.addAll(part.subList(0, passed));
      at += passed + (output.hasCrashed() ? 1 : 0);
    }
    return harmless;
  }

  private static void append(StringBuilder input, List<Integer> code) {
    input.append('[');
    for (int word : code) {
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        input.append(word >>> shift & 0xff).append(' ');
      }
    }
    input.append("]\n");
  }

  private @Nullable Map<String, List<Integer>> assembleBatch(List<String> texts) {
    Output output = run("-show-encoding", String.join("\n", texts) + "\n");
    if (output.hasCrashed()) {
      return null;
    }
    Set<Integer> refused =
        ERROR
            .matcher(output.errors())
            .results()
            .map(error -> Integer.parseInt(error.group(1)) - 1)
            .collect(Collectors.toSet());
    List<String> encodings = output.lines().stream().filter(l -> l.contains(ENCODING)).toList();
    if (encodings.size() + refused.size() != texts.size()) {
      return null;
    }
    Map<String, List<Integer>> codes = new HashMap<>();
    for (int i = 0, next = 0; i < texts.size(); i++) {
      String line = refused.contains(i) ? "" : encodings.get(next++);
      if (!line.isEmpty()) {
        // A byte that waits for a label is a letter.
        codes.put(texts.get(i), words(line.substring(line.indexOf(ENCODING)).replace("A", "0x00")));
      }
    }
    return codes;
  }

  private static List<Integer> words(String bytes) {
    List<Integer> words = new ArrayList<>();
    int word = 0;
    int count = 0;
    for (int at = bytes.indexOf("0x"); at >= 0; at = bytes.indexOf("0x", at + 4)) {
      word = word >>> Byte.SIZE | HexFormat.fromHexDigits(bytes, at + 2, at + 4) << 24;
      if (++count % Integer.BYTES == 0) {
        words.add(word);
      }
    }
    return words;
  }

  private Output run(String mode, CharSequence input) {
    List<String> arguments = new ArrayList<>(command);
    arguments.add(mode);
    try {
      Path in = Files.createTempFile("wavesmith-probe", ".in");
      Path errors = Files.createTempFile("wavesmith-probe", ".err");
      try {
        Files.writeString(in, input);
        ProcessBuilder builder =
            new ProcessBuilder(arguments).redirectInput(in.toFile()).redirectError(errors.toFile());
        builder.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
        Process process = builder.start();
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.onExit().join().exitValue();
        String messages = Files.readString(errors, StandardCharsets.ISO_8859_1);
        if (messages.contains("is not a recognized processor")) {
          throw new IOException(messages.lines().findFirst().orElseThrow().split(" \\(", 2)[0]);
        }
        return new Output(
            status > 1,
            text.lines()
                .map(String::strip)
                .filter(l -> !l.isEmpty() && !l.startsWith("."))
                .toList(),
            messages);
      } finally {
        Files.delete(in);
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails unless the program runs, and knows the processor. */
  public void check() throws IOException {
    try {
      if (disassemble(List.of(List.of(marker ^ 1))).isEmpty()) {
        throw new IOException(
            String.join(" ", command) + " does not decode the 'nop' of the table 'assembly'");
      }
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  /** A dword to follow a question, as its literal if it needs one. */
  public int filler() {
    return marker ^ 1;
  }
}
