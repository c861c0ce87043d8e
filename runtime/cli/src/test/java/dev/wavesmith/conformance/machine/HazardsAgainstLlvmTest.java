package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.BenchSet;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.Packer;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.generated.machine.InstructionClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the counter and hazard rows against LLVM's passes. Those get our code for the bench modules
 * without its waits and nops, and random runs of its instructions on a few registers.
 */
@Tag("conformance")
class HazardsAgainstLlvmTest {
  private static final int RANDOM_RUNS = Integer.getInteger("wavesmith.hazardRuns", 300);
  private static final int RUN_LENGTH = 24;
  private static final int RUN_REGISTERS = 4;

  /** LLVM looks only at the last write to each operand, and at a wide operand as one. */
  private static final String STRICTER_THAN_LLVM = "partial_forwarding";

  @TempDir Path folder;

  /** By kind: how often it came up, and its first example if it is a failure. */
  private final Map<String, Integer> counts = new TreeMap<>();

  private final Map<String, String> failures = new TreeMap<>();

  @TestFactory
  Stream<DynamicTest> theRowsAgreeWithLlvm() {
    return Devices.targets().stream()
        .map(target -> DynamicTest.dynamicTest(Devices.id(target), () -> check(target)));
  }

  private void check(ShaderCompiler compiler) throws IOException {
    counts.clear();
    failures.clear();
    InstructionSet isa = InstructionSet.of(compiler.target(), compiler.waveSize());
    List<List<Line>> ours = new ArrayList<>();
    for (Path module : BenchSet.withoutImages()) {
      ours.add(compile(compiler, isa, module));
    }
    for (List<Line> kernel : ours) {
      passes("our code", kernel, new PathCheck(isa.hardware(), kernel));
    }
    List<List<Line>> bare =
        new ArrayList<>(ours.stream().map(HazardsAgainstLlvmTest::withoutWaits).toList());
    bare.addAll(randomRuns(isa, bare));
    for (List<Line> kernel : new LlvmPasses(new Llvm(folder, isa.hardware()), isa).fix(bare)) {
      PathCheck check = new PathCheck(isa.hardware(), kernel);
      if (check.objection().filter(found -> found.row().equals(STRICTER_THAN_LLVM)).isPresent()) {
        counts.merge("LLVM's code breaks " + STRICTER_THAN_LLVM, 1, Integer::sum);
      } else if (passes("LLVM's code", kernel, check)) {
        deleteEachWait(isa, kernel, check);
      }
    }
    System.out.println(Devices.id(compiler) + ": " + counts);
    assertWithMessage("%s", String.join("\n", failures.values())).that(failures.keySet()).isEmpty();
    assertWithMessage("kinds of case").that(counts.size()).isGreaterThan(1);
  }

  private static List<Line> compile(ShaderCompiler compiler, InstructionSet isa, Path module)
      throws IOException {
    byte[] elf = compiler.withChecks(false).compile(Files.readAllBytes(module)).elf();
    int[] code = new CodeObjectFile(elf).kernels().get(0).code();
    int end = code.length;
    while (code[end - 1] == code[code.length - 1]) {
      end--;
    }
    return Line.decode(isa, code, end);
  }

  private boolean passes(String whose, List<Line> kernel, PathCheck check) {
    Optional<PathCheck.Objection> objection = check.objection();
    objection.ifPresent(found -> fail(whose + " breaks " + found.row(), kernel, found.line()));
    return objection.isEmpty();
  }

  private void deleteEachWait(InstructionSet isa, List<Line> kernel, PathCheck check) {
    for (int at = 0; at < kernel.size(); at++) {
      if (LlvmPasses.isWaitOrNop(kernel.get(at))) {
        Optional<String> kind = check.objectionWithout(at).map(PathCheck.Objection::row);
        if (kind.isEmpty()) {
          kind =
              new NeedlessWaits(isa.hardware(), kernel, check)
                  .reason(at)
                  .map(why -> "needless: " + why);
        }
        if (kind.isPresent()) {
          counts.merge(kind.get(), 1, Integer::sum);
        } else {
          fail(
              "no row needs " + kernel.get(at).toString().replaceAll(" \\w+=[1-9]\\d*", ""),
              kernel,
              at);
        }
      }
    }
  }

  private void fail(String kind, List<Line> kernel, int at) {
    counts.merge(kind, 1, Integer::sum);
    StringBuilder text = new StringBuilder(kind + ":\n");
    for (int i = Math.max(0, at - 9); i < Math.min(kernel.size(), at + 3); i++) {
      text.append(i == at ? "  > " : "    ").append(kernel.get(i)).append('\n');
    }
    failures.putIfAbsent(kind, text.toString());
  }

  /** The label of a line that goes passes to the next. Hints go too. */
  private static List<Line> withoutWaits(List<Line> kernel) {
    Predicate<Line> goes =
        line -> LlvmPasses.isWaitOrNop(line) || line.mnemonic().matches("s_clause|s_delay_alu");
    Map<Integer, Integer> labels = new HashMap<>();
    int next = Line.NONE;
    for (int at = kernel.size() - 1; at >= 0; at--) {
      next = goes.test(kernel.get(at)) ? next : kernel.get(at).label();
      labels.put(kernel.get(at).label(), next);
    }
    return kernel.stream()
        .filter(goes.negate())
        .map(
            line ->
                new Line(
                    line.decoded(),
                    line.words(),
                    line.label(),
                    labels.getOrDefault(line.target(), Line.NONE)))
        .toList();
  }

  /** Each run draws on a few opcodes, so that rare ones meet each other. */
  private static List<List<Line>> randomRuns(InstructionSet isa, List<List<Line>> kernels) {
    int control = InstructionClass.BRANCH | InstructionClass.NO_FALL_THROUGH;
    List<Line> all =
        kernels.stream()
            .flatMap(List::stream)
            .filter(line -> !line.info().isIn(control) && !usesTrapRegister(isa, line))
            // LLVM counts these among the loads here, so it may wait less than we do after one.
            .filter(line -> !line.mnemonic().endsWith("_inv"))
            .toList();
    List<List<Line>> byOpcode =
        List.copyOf(
            all.stream()
                .collect(Collectors.groupingBy(Line::mnemonic, TreeMap::new, Collectors.toList()))
                .values());
    Random random = new Random(0);
    List<List<Line>> runs = new ArrayList<>();
    while (runs.size() < RANDOM_RUNS) {
      List<List<Line>> kinds = new ArrayList<>(List.of(all));
      random.ints(6, 0, byOpcode.size()).forEach(index -> kinds.add(byOpcode.get(index)));
      Packer packer = new Packer(isa.hardware(), isa.target().encoder());
      for (int i = 0; i < RUN_LENGTH; i++) {
        List<Line> kind = kinds.get(random.nextInt(kinds.size()));
        packOnFewRegisters(isa, kind.get(random.nextInt(kind.size())).decoded(), packer);
      }
      int[] code = Arrays.copyOf(packer.words().array(), packer.words().size());
      runs.add(Line.decode(isa, code, code.length));
    }
    return runs;
  }

  /** LLVM takes these for s0 when it looks for hazards. Kernels read them only at their start. */
  private static boolean usesTrapRegister(InstructionSet isa, Line line) {
    return IntStream.range(0, line.info().operandCount())
        .map(line.decoded()::operand)
        .filter(Operand::isRegister)
        .mapToObj(operand -> isa.decoder().registers().name(Operand.index(operand), 1).orElse(""))
        .anyMatch(name -> name.startsWith("ttmp"));
  }

  private static void packOnFewRegisters(InstructionSet isa, Decoded instruction, Packer packer) {
    for (int i = 0; i < instruction.info().operandCount(); i++) {
      int operand = instruction.operand(i);
      int index = Operand.index(operand);
      if (Operand.isRegister(operand) && isa.decoder().registers().isNumbered(index)) {
        operand = Operand.withIndex(operand, (index & Operand.FIRST_VGPR) + index % RUN_REGISTERS);
      }
      if (Operand.isRegister(operand) && i >= instruction.info().resultCount()) {
        // To LLVM a high half is a register of its own, and to the rows it is not.
        operand &= ~Operand.HIGH;
      }
      packer.setOperand(i, operand, instruction.value(i));
    }
    packer.pack(instruction.form().opcode());
  }
}
