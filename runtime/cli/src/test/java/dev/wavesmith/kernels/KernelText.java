package dev.wavesmith.kernels;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A kernel in SPIR-V assembly. Each work-item finds its 64-bit number in {@code %input}, and has a
 * row of results from {@code %row} on.
 */
final class KernelText {
  private static final String HEAD =
      """
      OpCapability Addresses
      OpCapability Kernel
      OpMemoryModel Physical64 OpenCL
      OpEntryPoint Kernel %main "main"
      OpDecorate %ids BuiltIn GlobalInvocationId
      DECORATIONS
      %void = OpTypeVoid
      %bool = OpTypeBool
      %i8 = OpTypeInt 8 0
      %i16 = OpTypeInt 16 0
      %i32 = OpTypeInt 32 0
      %i64 = OpTypeInt 64 0
      %f16 = OpTypeFloat 16
      %f32 = OpTypeFloat 32
      %f64 = OpTypeFloat 64
      %triple = OpTypeVector %i64 3
      %built_in = OpTypePointer Input %triple
      %pointer = OpTypePointer CrossWorkgroup %i64
      %signature = OpTypeFunction %void %pointer %pointer
      %ids = OpVariable %built_in Input
      """;
  private static final String START =
      """
      %main = OpFunction %void None %signature
      %inputs = OpFunctionParameter %pointer
      %results = OpFunctionParameter %pointer
      %entry = OpLabel
      %all = OpLoad %triple %ids
      %id = OpCompositeExtract %i64 %all 0
      %source = OpPtrAccessChain %pointer %inputs %id
      %input = OpLoad %i64 %source
      %first = OpIMul %i64 %id COLUMNS
      %row = OpPtrAccessChain %pointer %results %first
      """;

  final StringBuilder decorations = new StringBuilder();
  final StringBuilder declarations = new StringBuilder();
  private final StringBuilder code = new StringBuilder();
  private final Set<Long> constants = new TreeSet<>();
  private int columns;

  /** A line in which each {@code $} stands for the next of some parts. */
  void add(String line, Object... parts) {
    code.append(line.replace("%", "%%").replace("$", "%s").formatted(parts)).append('\n');
  }

  String constant(long value) {
    constants.add(value);
    return "%c" + value;
  }

  void store(String value) {
    add("%at$ = OpPtrAccessChain %pointer %row $", columns, constant(columns));
    add("OpStore %at$ $", columns++, value);
  }

  static byte[] assemble(String text) {
    return new ShadercTranslator()
        .toSpirv(new Source(Language.SPIRV_ASSEMBLY, "kernel", text, "main", "spv1.2", Map.of()));
  }

  byte[] spirv() {
    String start = START.replace("COLUMNS", constant(columns));
    StringBuilder text = new StringBuilder(HEAD.replace("DECORATIONS", decorations));
    constants.forEach(value -> text.append("%c" + value + " = OpConstant %i64 " + value + "\n"));
    return assemble(text + declarations.toString() + start + code + "OpReturn\nOpFunctionEnd\n");
  }

  /** The results, row by row. */
  long[] run(ShaderCompiler compiler, long[] inputs) {
    return run(compiler.withChecks(true).compile(spirv()).elf(), inputs);
  }

  long[] run(byte[] elf, long[] inputs) {
    Memory given = new Memory(inputs.length * Long.BYTES);
    given.view().asLongBuffer().put(inputs);
    Memory results = new Memory(given.size() * columns);
    Launch.of(new Grid(inputs.length, 1, 1), new Grid(48, 1, 1))
        .run(
            elf,
            "main",
            List.of(new KernelArgument.Buffer(given), new KernelArgument.Buffer(results)));
    long[] found = new long[inputs.length * columns];
    results.view().asLongBuffer().get(found);
    return found;
  }
}
