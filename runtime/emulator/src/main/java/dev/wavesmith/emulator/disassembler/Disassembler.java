package dev.wavesmith.emulator.disassembler;

import dev.wavesmith.Explanation;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns code into text that LLVM's assembler turns back into the same bytes. Bytes that do not
 * decode are a {@link DecodeException}.
 */
public final class Disassembler {
  /** What the listing needs of an instruction; only a branch keeps its whole decoding. */
  private record Listed(int start, int end, String text, @Nullable InstructionText branch) {
    static Listed of(InstructionText decoded) {
      return new Listed(
          decoded.start(),
          decoded.end(),
          decoded.text(),
          decoded.branchTarget().isPresent() ? decoded : null);
    }

    int target() {
      return branch == null ? -1 : branch.branchTarget().orElseThrow();
    }

    String text(@Nullable String label) {
      return branch == null || label == null ? text : branch.text(label);
    }
  }

  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
  private static final int COMMENT_COLUMN = 60;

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
    List<Listed> instructions = new ArrayList<>();
    BitSet targets = new BitSet();
    for (int at = 0; at < code.length; ) {
      Listed instruction = Listed.of(decode(isa, code, at));
      instructions.add(instruction);
      int target = instruction.target();
      if (target >= 0) {
        targets.set(target);
      }
      at = instruction.end();
    }
    // A target outside the code, or inside an instruction, gets no label.
    Map<Integer, String> labels = new HashMap<>();
    for (Listed instruction : instructions) {
      if (targets.get(instruction.start())) {
        labels.put(instruction.start(), ".L" + labelCount++);
      }
    }
    for (int first = 0, end; first < instructions.size(); first = end) {
      Listed instruction = instructions.get(first);
      if (targets.get(instruction.start())) {
        text.append(labels.get(instruction.start())).append(":\n");
      }
      end = first + 1;
      while (end < instructions.size()
          && repeats(instruction, instructions.get(end))
          && comment(instruction).equals(comment(instructions.get(end)))
          && !targets.get(instructions.get(end).start())) {
        end++;
      }
      String label = labels.get(instruction.target());
      String written = instruction.text(label);
      String line = withComment("  " + written, comment(instruction)) + "\n";
      text.append(end - first == 1 ? line : "  .rept " + (end - first) + "\n" + line + "  .endr\n");
    }
  }

  private static InstructionText decode(InstructionSet isa, int[] code, int start) {
    InstructionText instruction = isa.text(code, start);
    if (instruction == null) {
      throw DecodeException.noInstruction(code, start, isa.hardware().processor());
    } else if (instruction.problem() != null) {
      throw DecodeException.invalid(instruction.form().name(), start, instruction.problem());
    }
    return instruction;
  }

  private String comment(Listed instruction) {
    return explanation == null
        ? ""
        : explanation.at(instruction.start() * Integer.BYTES).toString();
  }

  /** A file's name is the shader's to choose, and must not end the comment or steer a terminal. */
  private static String withComment(String code, String comment) {
    return comment.isEmpty()
        ? code
        : code
            + " ".repeat(Math.max(1, COMMENT_COLUMN - code.length()))
            + "; "
            + UNPRINTABLE.matcher(comment).replaceAll("?");
  }

  /** The padding after a kernel is a long run of one instruction without operands. */
  private static boolean repeats(Listed first, Listed next) {
    return first.text().indexOf(' ') < 0 && first.text().equals(next.text());
  }
}
