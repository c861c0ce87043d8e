package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.generated.machine.InstructionClass;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Has LLVM put its waits and nops into machine code. Its disassembler names each instruction and
 * its operands, from which this writes the MIR that its passes read.
 */
final class LlvmPasses {
  private static final String PASSES =
      "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
  private static final String NAMED_HALVES = "-mattr=+real-true16";
  private static final Pattern INSTRUCTION = Pattern.compile("<MCInst #\\d+ (\\w+)");
  private static final Pattern OPERAND = Pattern.compile("<MCOperand (Reg|Imm):([-\\w]+)>");
  private static final Pattern GENERATION = Pattern.compile("_(gfx\\w+|vi|ci)$");

  /** The passes know these by their names for all generations, and all others by their flags. */
  private static final Pattern KNOWN_BY_NAME =
      Pattern.compile(
          "(V_CNDMASK_B32|V_ADDC_U32|V_SUBB_U32|V_PERMLANEX?16_B32)_e\\d+|V_PERMLANE64_B32"
              + "|V_(READ|WRITE|READFIRST)LANE_B32|V_DOT\\w+|DS_B?PERMUTE_B32"
              + "|S_(NOP|WAIT\\w+|ENDPGM|BRANCH|CBRANCH\\w+|BARRIER)");

  private static final Pattern MISPLACED =
      Pattern.compile(
          "(?:(marked as implicit)|Extra explicit operand).*\\n.*\\n.*\\n- instruction: .*?([A-Z]\\w+)");
  private static final Pattern INSERTED = Pattern.compile("(S_NOP|S_WAIT\\w+?)(_soft)? (.*)");

  private final Llvm llvm;
  private final InstructionSet isa;
  private final Map<String, Line> assembled = new HashMap<>();

  LlvmPasses(Llvm llvm, InstructionSet isa) {
    this.llvm = llvm;
    this.isa = isa;
  }

  static boolean isWaitOrNop(Line line) {
    String mnemonic = line.decoded().form().mnemonic();
    return mnemonic.equals("s_nop") || mnemonic.startsWith("s_wait");
  }

  /** Each kernel with the waits and nops that LLVM leaves in it and adds to it. */
  List<List<Line>> fix(List<List<Line>> kernels) throws IOException {
    Map<List<Integer>, String> texts = describe(kernels);
    // In any other function, LLVM assumes that the caller has begun hazards.
    StringBuilder mir = new StringBuilder("--- |\n");
    for (int i = 0; i < kernels.size(); i++) {
      mir.append("  define amdgpu_kernel void @k").append(i).append("() { ret void }\n");
    }
    mir.append("...\n");
    for (int i = 0; i < kernels.size(); i++) {
      mir.append("---\nname: k").append(i).append("\nmachineFunctionInfo:\n");
      mir.append("  isEntryFunction: true\nbody: |\n");
      writeBody(kernels.get(i), texts, mir);
      mir.append("...\n");
    }
    Files.writeString(llvm.folder().resolve("in.mir"), mir);
    String output = llvm.run(command(PASSES));
    List<String> bodies = List.of(output.split("(?m)^body: +\\|$", -1));
    assembleInserted(output);
    List<List<Line>> fixed = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      fixed.add(readBody(kernels.get(i), bodies.get(i + 1)));
    }
    return fixed;
  }

  /** The MIR of each different instruction. */
  private Map<List<Integer>, String> describe(List<List<Line>> kernels) throws IOException {
    Map<List<Integer>, Line> distinct = new LinkedHashMap<>();
    kernels.forEach(kernel -> kernel.forEach(line -> distinct.put(line.words(), line)));
    StringBuilder bytes = new StringBuilder();
    for (List<Integer> words : distinct.keySet()) {
      for (int i = 0; i < Integer.BYTES * words.size(); i++) {
        bytes.append(words.get(i / Integer.BYTES) >> (Byte.SIZE * i) & 0xff).append(' ');
      }
      bytes.append('\n');
    }
    Files.writeString(llvm.folder().resolve("in.txt"), bytes);
    String listing =
        String.join(" ", llvm.mc(NAMED_HALVES, "-disassemble", "-show-inst", "in.txt"));
    List<String> parts = List.of(listing.split("(?=<MCInst )", -1));
    assertWithMessage("instructions").that(parts).hasSize(distinct.size() + 1);
    Map<List<Integer>, String> texts = new HashMap<>();
    distinct.forEach((words, line) -> texts.put(words, mir(line, parts.get(texts.size() + 1))));
    correctOperandCounts(texts);
    return texts;
  }

  /**
   * The disassembler leaves out last operands that repeat modifiers, and adds one to some memory
   * instructions. LLVM's verifier has a complaint for each.
   */
  private void correctOperandCounts(Map<List<Integer>, String> texts) throws IOException {
    Map<String, String> samples = new HashMap<>();
    texts.values().stream()
        .filter(text -> !text.startsWith("S_"))
        .forEach(text -> samples.put(text.split(" ", 2)[0], text + ", implicit $mode".repeat(4)));
    Files.writeString(
        llvm.folder().resolve("in.mir"),
        "---\nname: k\nbody: |\n  bb.0:\n    "
            + String.join("\n    ", samples.values())
            + "\n...\n");
    Process verifier =
        new ProcessBuilder(command("none"))
            .directory(llvm.folder().toFile())
            .redirectErrorStream(true)
            .start();
    Map<String, Integer> omitted = new HashMap<>();
    MISPLACED
        .matcher(new String(verifier.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .results()
        .forEach(
            error -> omitted.merge(error.group(2), error.group(1) == null ? -1 : 1, Integer::sum));
    texts.replaceAll(
        (words, text) -> {
          int count = omitted.getOrDefault(text.split(" ", 2)[0], 0);
          return count < 0
              ? text.replaceFirst("(, 0){" + -count + "}, implicit", ", implicit")
              : text.replaceFirst(", implicit", ", 0".repeat(count) + "$0");
        });
  }

  private String[] command(String passes) {
    return new String[] {
      "llc-22",
      "-mtriple=amdgcn-amd-amdhsa",
      "-mcpu=" + isa.hardware().processor(),
      "-mattr=+wavefrontsize" + isa.hardware().waveSize(),
      NAMED_HALVES,
      "-run-pass=" + passes,
      "in.mir",
      "-o",
      "-"
    };
  }

  private static String mir(Line line, String description) {
    String opcode = opcode(INSTRUCTION.matcher(description).results().toList().get(0).group(1));
    List<String> operands = new ArrayList<>();
    OPERAND
        .matcher(description)
        .results()
        .forEach(
            operand ->
                operands.add(
                    operand.group(1).equals("Imm")
                        ? operand.group(2)
                        : "$"
                            + GENERATION
                                .matcher(operand.group(2).toLowerCase(Locale.ROOT))
                                .replaceFirst("")));
    InstructionInfo info = line.info();
    if (line.target() != Line.NONE) {
      operands.set(0, "%bb");
    }
    int results = 0;
    for (int i = 0; i < info.operandCount(); i++) {
      String use = i < info.resultCount() ? "implicit-def " : "implicit ";
      if (info.has(i, InstructionInfo.SCC | InstructionInfo.EXEC)) {
        operands.add(use + (info.has(i, InstructionInfo.SCC) ? "$scc" : "$exec"));
      } else if (line.decoded().form().shape().fixedRegisters().containsKey(i)) {
        operands.add(use + "$vcc");
      } else if (i < info.resultCount()) {
        operands.set(results, "def " + operands.get(results++));
      }
    }
    if (!opcode.startsWith("S_") || opcode.contains("EXEC")) {
      operands.add("implicit $exec");
    }
    if (opcode.startsWith("V_") || opcode.matches("S_.*_F(16|32).*")) {
      operands.add("implicit $mode");
    } else if (opcode.startsWith("DS_")) {
      operands.add("implicit $m0");
    } else if (opcode.startsWith("SCRATCH_")) {
      operands.add("implicit $flat_scr");
    }
    return opcode + " " + String.join(", ", operands);
  }

  private static String opcode(String real) {
    String general =
        GENERATION
            .matcher(real)
            .replaceFirst("")
            .replace("V_ADD_CO_CI_U32", "V_ADDC_U32")
            .replace("V_SUB_CO_CI_U32", "V_SUBB_U32")
            .replaceFirst("(LANE(64)?_B32)_e\\d+", "$1");
    return KNOWN_BY_NAME.matcher(general).matches() ? general : real;
  }

  /** MIR numbers its blocks without gaps, so their labels are mapped. */
  private static void writeBody(
      List<Line> kernel, Map<List<Integer>, String> texts, StringBuilder mir) {
    Map<Integer, Integer> blocks = new HashMap<>();
    labelsOfBlocks(kernel).forEach(label -> blocks.put(label, blocks.size()));
    for (Line line : kernel) {
      if (blocks.containsKey(line.label())) {
        mir.append("  bb.").append(blocks.get(line.label())).append(":\n");
      }
      String text = texts.get(line.words()).replace("%bb", "%bb." + blocks.get(line.target()));
      mir.append("    ").append(text).append('\n');
    }
  }

  private void assembleInserted(String output) throws IOException {
    List<String> waits =
        output.lines().map(String::strip).filter(INSERTED.asMatchPredicate()).distinct().toList();
    String text =
        waits.stream()
            .map(wait -> INSERTED.matcher(wait).replaceFirst("$1 $3\n").toLowerCase(Locale.ROOT))
            .map(wait -> wait.replace("undef ", "").replace("$sgpr_null", "null"))
            .collect(Collectors.joining());
    int[] code =
        CodeObjectFile.dwords(
            ByteBuffer.wrap(llvm.assemble(text, ".text")).order(ByteOrder.LITTLE_ENDIAN));
    List<Line> lines = Line.decode(isa, code, code.length);
    for (int i = 0; i < waits.size(); i++) {
      assembled.put(waits.get(i), lines.get(i));
    }
  }

  private List<Line> readBody(List<Line> kernel, String body) {
    Iterator<Line> own = kernel.stream().filter(line -> !isWaitOrNop(line)).iterator();
    Iterator<Integer> labels = labelsOfBlocks(kernel).iterator();
    List<Line> lines = new ArrayList<>();
    int label = Line.NONE;
    for (String text :
        body.substring(0, body.indexOf("\n...")).lines().map(String::strip).toList()) {
      if (text.startsWith("bb.")) {
        label = labels.next();
      } else if (!text.isEmpty() && !text.startsWith("successors:")) {
        lines.add(
            (assembled.containsKey(text) ? assembled.get(text) : own.next()).withLabel(label));
        label = Line.NONE;
      }
    }
    assertWithMessage("LLVM dropped instructions").that(own.hasNext()).isFalse();
    return lines;
  }

  /** A block starts at each branch target and after each branch. */
  private static List<Integer> labelsOfBlocks(List<Line> kernel) {
    Set<Integer> targets = kernel.stream().map(Line::target).collect(Collectors.toSet());
    List<Integer> labels = new ArrayList<>();
    boolean startsBlock = true;
    for (Line line : kernel) {
      if (startsBlock || targets.contains(line.label())) {
        labels.add(line.label());
      }
      startsBlock = line.info().isIn(InstructionClass.BRANCH | InstructionClass.NO_FALL_THROUGH);
    }
    return labels;
  }
}
