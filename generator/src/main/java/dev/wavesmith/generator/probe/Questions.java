package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.text.FieldBits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects questions to LLVM. Their answers come in the same order, and only where there is one.
 */
final class Questions {
  private record Decoding(List<Integer> code, Consumer<String> answer) {}

  private record Encoding(String text, Consumer<Sample> answer) {}

  private final LlvmMc llvm;
  private List<Decoding> decodings = new ArrayList<>();
  private List<Encoding> encodings = new ArrayList<>();

  Questions(LlvmMc llvm) {
    this.llvm = llvm;
  }

  void decode(BitSet bits, int dwords, Consumer<String> answer) {
    int[] code = Arrays.copyOf(FieldBits.words(bits, dwords), dwords + 1);
    code[dwords] = llvm.filler();
    decodings.add(new Decoding(Arrays.stream(code).boxed().toList(), answer));
  }

  /** Answers only if the text assembles to the candidate's format and opcode. */
  void encode(Candidate candidate, String text, Consumer<Sample> answer) {
    if (!text.contains("/*")) {
      encodings.add(
          new Encoding(
              text,
              sample -> {
                BitSet bits = sample.bits();
                if (sample.code().size() >= candidate.format.dwords()
                    && candidate.format.identifies(bits)
                    && FieldBits.get(bits, candidate.format.opcodeBits()) == candidate.opcode) {
                  answer.accept(sample);
                }
              }));
    }
  }

  /** Takes bits to text and back, which clears those that LLVM ignores. */
  void roundTrip(Candidate candidate, BitSet bits, Consumer<Sample> answer) {
    decode(
        bits,
        candidate.format.dwords(),
        text ->
            encode(candidate, shortened(text), sample -> settle(candidate, bits, sample, answer)));
  }

  /** Where the assembler changed the bits, it may have ignored some of the text too. */
  private void settle(Candidate candidate, BitSet asked, Sample sample, Consumer<Sample> answer) {
    if (sample.bits().get(0, candidate.format.dwords() * Integer.SIZE).equals(asked)) {
      answer.accept(sample);
    } else {
      decodings.add(new Decoding(sample.code(), text -> encode(candidate, text, answer)));
    }
  }

  /** Only the low half of the filler suits an operand of any size. */
  private String shortened(String text) {
    return text.replace(
        Integer.toHexString(llvm.filler()), Integer.toHexString(llvm.filler() & 0xffff));
  }

  /** Also asks what the answers lead to. */
  void ask() {
    while (!decodings.isEmpty() || !encodings.isEmpty()) {
      List<Decoding> toDecode = decodings;
      decodings = new ArrayList<>();
      Map<List<Integer>, String> texts =
          llvm.disassemble(toDecode.stream().map(Decoding::code).toList());
      toDecode.forEach(question -> give(question.answer(), texts.get(question.code())));
      List<Encoding> toEncode = encodings;
      encodings = new ArrayList<>();
      Map<String, List<Integer>> codes =
          llvm.assemble(toEncode.stream().map(Encoding::text).toList());
      for (Encoding question : toEncode) {
        List<Integer> code = codes.get(question.text());
        give(question.answer(), code == null ? null : new Sample(question.text(), code));
      }
    }
  }

  private static <T> void give(Consumer<T> asker, @Nullable T answer) {
    if (answer != null) {
      asker.accept(answer);
    }
  }
}
