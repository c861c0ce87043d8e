package dev.wavesmith.emulator.disassembler;

import dev.wavesmith.Explanation;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns code into text that LLVM's assembler turns back into the same bytes. Bytes that do not
 * decode are a {@link dev.wavesmith.emulator.isa.DecodeException}.
 */
public final class Disassembler {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
  private static final int COMMENT_COLUMN = 60;
  private static final String INDENT = "  ";

  private final StringBuilder text = new StringBuilder();
  private final @Nullable Explanation explanation;
  private int labelCount;

  private Disassembler(@Nullable Explanation explanation) {
    this.explanation = explanation;
  }

  /** Whether the bytes are meant as a code object, rather than as raw code. */
  public static boolean isCodeObject(byte[] bytes) {
    return CodeObjectFile.isElf(bytes);
  }

  /** The kernels of a code object, whose ELF flags name the target. */
  public static String disassemble(byte[] codeObject) {
    return disassemble(codeObject, null);
  }

  /** A kernel, with a comment on each instruction that says where it came from. */
  public static String disassemble(Explanation explanation) {
    return disassemble(explanation.object().elf(), explanation);
  }

  private static String disassemble(byte[] codeObject, @Nullable Explanation explanation) {
    Disassembler disassembler = new Disassembler(explanation);
    for (Kernel kernel : new CodeObjectFile(codeObject).kernels()) {
      disassembler.text.append(symbol(kernel.name())).append(":\n");
      disassembler.append(kernel.isa(), kernel.code());
    }
    return disassembler.text.toString();
  }

  /** Raw code for a target that exists. */
  public static String disassemble(byte[] code, String processor, int waveSize) {
    Disassembler disassembler = new Disassembler(null);
    disassembler.append(
        InstructionSet.of(processor, waveSize), CodeObjectFile.dwords(ByteBuffer.wrap(code)));
    return disassembler.text.toString();
  }

  /** A name from the shader must not be read as assembly, or as one of our labels. */
  private static String symbol(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : "_" + name.replaceAll("[^A-Za-z0-9_]", "_");
  }

  private void append(InstructionSet isa, int[] code) {
    List<Listing> listings = Listing.of(isa, code);
    BitSet targets = new BitSet();
    listings.forEach(listing -> listing.markTargets(targets));
    // A target outside the code, or inside an instruction, gets no label.
    Map<Integer, String> labels = new HashMap<>();
    int length = text.length();
    for (Listing listing : listings) {
      length += listing.textLength() + 2 * INDENT.length() * listing.limit();
      for (int i = listing.first(); i < listing.limit(); i++) {
        if (targets.get(listing.position(i))) {
          labels.put(listing.position(i), ".L" + labelCount++);
        }
      }
    }
    text.ensureCapacity(length);
    listings.forEach(listing -> append(listing, targets, labels));
  }

  private void append(Listing listing, BitSet targets, Map<Integer, String> labels) {
    for (int first = listing.first(), end; first < listing.limit(); first = end) {
      if (targets.get(listing.position(first))) {
        text.append(labels.get(listing.position(first))).append(":\n");
      }
      String written = listing.text(first, labels);
      String comment = comment(listing, first);
      // The padding after a kernel is a long run of one instruction without operands.
      end = first + 1;
      while (end < listing.limit()
          && written.indexOf(' ') < 0
          && written.equals(listing.text(end, labels))
          && comment.equals(comment(listing, end))
          && !targets.get(listing.position(end))) {
        end++;
      }
      boolean repeats = end - first > 1;
      text.append(repeats ? "  .rept " + (end - first) + "\n" : "");
      text.append(INDENT).append(withComment(written, comment));
      text.append(repeats ? "\n  .endr\n" : "\n");
    }
  }

  private String comment(Listing listing, int instruction) {
    return explanation == null
        ? ""
        : explanation.at(listing.position(instruction) * Integer.BYTES).toString();
  }

  /** A file's name is the shader's to choose, and must not end the comment or steer a terminal. */
  private static String withComment(String code, String comment) {
    return comment.isEmpty()
        ? code
        : code
            + " ".repeat(Math.max(1, COMMENT_COLUMN - INDENT.length() - code.length()))
            + "; "
            + UNPRINTABLE.matcher(comment).replaceAll("?");
  }
}
