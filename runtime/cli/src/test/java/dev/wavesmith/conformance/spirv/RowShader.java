package dev.wavesmith.conformance.spirv;

import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Shader;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A shader in which each invocation reads a row of operands and writes a row of results, a 64-bit
 * word for each scalar. Its code finds the operands as %x0, %x1 and so on, each {@link Shape} under
 * its id, and the 32-bit constant N as %cN. Binding 2 and the address in the push constants lead to
 * spare memory.
 */
final class RowShader {
  private static final int SPARE_BYTES = 8192;
  private static final Pattern CONSTANT = Pattern.compile("%c(\\d+)\\b");
  private static final Pattern VECTOR = Pattern.compile("(%(?:bool|[if]\\d+))x(\\d)");
  private static final Pattern MATRIX = Pattern.compile("(%f\\d+x\\d)x(\\d)");
  private static final Pattern VARIABLE = Pattern.compile("(%\\w+) = OpVariable");

  /** The parts of a module that a test can add to. */
  enum Section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MODES,
    DEBUG,
    ANNOTATIONS,
    DECLARATIONS,
    CODE
  }

  /**
   * How the rows meet the lanes.
   *
   * @param isUniform whether a whole workgroup reads the row of its first invocation
   * @param isGuarded whether the code stands in a branch that only some invocations take
   */
  record Spread(int workgroupSize, boolean isUniform, boolean isGuarded) {
    static final int LANES = 64;
    static final Spread DIVERGENT = new Spread(LANES, false, false);
    static final Spread UNIFORM = new Spread(1, true, false);
  }

  final List<Shape> operands;
  private final List<Shape> results = new ArrayList<>();
  private final Map<Section, Set<String>> sections = new EnumMap<>(Section.class);

  RowShader(List<Shape> operands) {
    this.operands = operands;
    Stream.of(Section.values()).forEach(section -> sections.put(section, new LinkedHashSet<>()));
  }

  /** Adds a text, unless the section has it already. */
  void add(Section section, String assembly) {
    sections.get(section).add(assembly);
  }

  /** Computes a value by an instruction without its type: "OpFAdd %x0 %x1", or "Sin %x0". */
  void compute(String id, Object type, String instruction) {
    add(
        Section.CODE,
        instruction.startsWith("Op")
            ? id + " = " + instruction.replaceFirst("\\w+", "$0 " + type)
            : id + " = OpExtInst " + type + " %glsl " + instruction);
  }

  /** Adds a result, and gives its id. */
  String result(Shape type, String instruction) {
    String id = "%y" + results.size();
    compute(id, type, instruction);
    results.add(type);
    return id;
  }

  byte[] spirv(Spread spread) {
    return new ShadercTranslator()
        .toSpirv(
            new Source(
                Language.SPIRV_ASSEMBLY, "rows", assembly(spread), "main", "spv1.6", Map.of()));
  }

  /** The results of each row; those of a row that is not active mean nothing. */
  long[][] run(
      ComputeDevice device, byte[] spirv, Spread spread, long[][] rows, IntPredicate isActive) {
    int resultWords = words(results);
    Memory from = new Memory(rows.length * words(operands) * Long.BYTES);
    Memory to = new Memory(rows.length * resultWords * Long.BYTES);
    LongBuffer operandWords = from.view().asLongBuffer();
    for (int row = 0; row < rows.length; row++) {
      operandWords.put(rows[row]);
      to.view().putLong(row * resultWords * Long.BYTES, isActive.test(row) ? 1 : 0);
    }
    Memory spare = new Memory(SPARE_BYTES);
    device.run(
        new ComputeJob(
            new Shader(spirv),
            new PushConstants(new Memory(Long.BYTES), Map.of(0, spare)),
            List.of(Binding.storage(0, from), Binding.storage(1, to), Binding.storage(2, spare)),
            rows.length / spread.workgroupSize(),
            1,
            1));
    long[][] found = new long[rows.length][resultWords];
    LongBuffer all = to.view().asLongBuffer();
    Stream.of(found).forEach(all::get);
    return found;
  }

  private static int words(List<Shape> shapes) {
    return shapes.stream().mapToInt(Shape::scalars).sum();
  }

  private String assembly(Spread spread) {
    String code = loads() + text(Section.CODE) + stores();
    if (spread.isGuarded()) {
      code =
          """
          %flag_at = OpAccessChain %word_pointer %results %c0 %first_result
          %flag = OpLoad %i64 %flag_at %is_active = OpINotEqual %bool %flag %zero
          OpSelectionMerge %after None OpBranchConditional %is_active %active %after
          %active = OpLabel
          """
              + code
              + "OpBranch %after %after = OpLabel\n";
    }
    String module =
        """
        OpCapability Shader OpCapability Int8 OpCapability Int16 OpCapability Int64
        OpCapability Float16 OpCapability Float64 OpCapability SignedZeroInfNanPreserve
        <CAPABILITIES> <EXTENSIONS> <IMPORTS>
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel <ADDRESSING> GLSL450
        OpEntryPoint GLCompute %main "main" %id %group_id %operands %results <VARIABLES>
        OpExecutionMode %main LocalSize <SIZE> 1 1
        OpExecutionMode %main SignedZeroInfNanPreserve 16
        OpExecutionMode %main SignedZeroInfNanPreserve 32
        OpExecutionMode %main SignedZeroInfNanPreserve 64
        <MODES> <DEBUG> <ANNOTATIONS>
        OpDecorate %id BuiltIn GlobalInvocationId OpDecorate %group_id BuiltIn WorkgroupId
        OpDecorate %words ArrayStride 8 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %operands DescriptorSet 0 OpDecorate %operands Binding 0
        OpDecorate %operands NonWritable
        OpDecorate %results DescriptorSet 0 OpDecorate %results Binding 1
        %void = OpTypeVoid %function = OpTypeFunction %void %bool = OpTypeBool
        %i8 = OpTypeInt 8 0 %i16 = OpTypeInt 16 0 %i32 = OpTypeInt 32 0 %i64 = OpTypeInt 64 0
        %f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64
        <IMPLIED>
        %zero = OpConstant %i64 0 %one = OpConstant %i64 1
        %words = OpTypeRuntimeArray %i64 %block = OpTypeStruct %words
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %i64 %ids_pointer = OpTypePointer Input %i32x3
        %id = OpVariable %ids_pointer Input %group_id = OpVariable %ids_pointer Input
        %operands = OpVariable %block_pointer StorageBuffer
        %results = OpVariable %block_pointer StorageBuffer
        <DECLARATIONS>
        %main = OpFunction %void None %function %entry = OpLabel
        %ids = OpLoad %i32x3 %id %row = OpCompositeExtract %i32 %ids 0
        %group_ids = OpLoad %i32x3 %group_id %workgroup = OpCompositeExtract %i32 %group_ids 0
        %first_row = OpIMul %i32 %workgroup %c<SIZE> %operand_row = OpCopyObject %i32 <ROW>
        %first_operand = OpIMul %i32 %operand_row %c<OPERANDS>
        %first_result = OpIMul %i32 %row %c<RESULTS>
        <BODY> OpReturn OpFunctionEnd
        """
            .replace("<SIZE>", String.valueOf(spread.workgroupSize()))
            .replace("<ROW>", spread.isUniform() ? "%first_row" : "%row")
            .replace("<OPERANDS>", String.valueOf(words(operands)))
            .replace("<RESULTS>", String.valueOf(words(results)))
            .replace("<VARIABLES>", each(VARIABLE, text(Section.DECLARATIONS), "%2$s"))
            .replace(
                "<ADDRESSING>",
                text(Section.CAPABILITIES).contains("Addresses")
                    ? "PhysicalStorageBuffer64"
                    : "Logical")
            .replace("<BODY>", code);
    for (Section section : Section.values()) {
      module = module.replace("<" + section + ">", text(section));
    }
    return module.replace(
        "<IMPLIED>",
        each(CONSTANT, module, "%1$s = OpConstant %%i32 %2$s")
            + each(VECTOR, module, "%1$s = OpTypeVector %2$s %3$s")
            + each(MATRIX, module, "%1$s = OpTypeMatrix %2$s %3$s"));
  }

  private String text(Section section) {
    return String.join("\n", sections.get(section)) + "\n";
  }

  /** A line for each distinct match, from the match and its first and last group. */
  private static String each(Pattern pattern, String text, String format) {
    Set<String> seen = new LinkedHashSet<>();
    return pattern
        .matcher(text)
        .results()
        .filter(match -> seen.add(match.group()))
        .map((MatchResult m) -> format.formatted(m.group(), m.group(1), m.group(m.groupCount())))
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private String loads() {
    StringBuilder code = new StringBuilder();
    int word = 0;
    for (int i = 0; i < operands.size(); i++) {
      Shape type = operands.get(i);
      StringBuilder columns = new StringBuilder();
      for (int column = 0; column < type.columns(); column++) {
        StringBuilder scalars = new StringBuilder();
        for (int row = 0; row < type.rows(); row++) {
          String id = "%in" + word;
          code.append(address(id, "%operands", "%first_operand", word++))
              .append(fromWord(type.component()).replace("@", id));
          scalars.append(' ').append(id);
        }
        String id = "%column" + word;
        code.append(gathered(id, type.vector(type.rows()), type.rows(), scalars));
        columns.append(' ').append(id);
      }
      code.append(gathered("%x" + i, type, type.columns(), columns));
    }
    return code.toString();
  }

  private static String gathered(String id, Shape type, int count, CharSequence parts) {
    return id
        + (count == 1 ? " = OpCopyObject " : " = OpCompositeConstruct ")
        + type
        + parts
        + "\n";
  }

  private String stores() {
    StringBuilder code = new StringBuilder();
    int word = 0;
    for (int i = 0; i < results.size(); i++) {
      Shape type = results.get(i);
      for (int k = 0; k < type.scalars(); k++) {
        String id = "%out" + word;
        code.append(id + (type.rows() == 1 ? " = OpCopyObject " : " = OpCompositeExtract "))
            .append(type.component() + " %y" + i)
            .append(type.columns() > 1 ? " " + k / type.rows() : "")
            .append(type.rows() > 1 ? " " + k % type.rows() + "\n" : "\n")
            .append(address(id, "%results", "%first_result", word++))
            .append(toWord(type.component()).replace("@", id));
      }
    }
    return code.toString();
  }

  private static String address(String id, String buffer, String first, int word) {
    return ("@_index = OpIAdd %i32 " + first + " %c" + word + "\n")
        .concat("@_at = OpAccessChain %word_pointer " + buffer + " %c0 @_index\n")
        .replace("@", id);
  }

  private static String fromWord(Shape type) {
    return "@_word = OpLoad %i64 @_at\n"
        + (type.letter() == 'b'
            ? "@ = OpINotEqual %bool @_word %zero\n"
            : "@_bits = %s %%i%d @_word @ = %s %s @_bits\n"
                .formatted(resize(type), type.width(), cast(type), type));
  }

  private static String toWord(Shape type) {
    return (type.letter() == 'b'
            ? "@_word = OpSelect %i64 @ %one %zero\n"
            : "@_bits = %s %%i%d @ @_word = %s %%i64 @_bits\n"
                .formatted(cast(type), type.width(), resize(type)))
        + "OpStore @_at @_word\n";
  }

  private static String resize(Shape type) {
    return type.width() == 64 ? "OpCopyObject" : "OpUConvert";
  }

  private static String cast(Shape type) {
    return type.letter() == 'f' ? "OpBitcast" : "OpCopyObject";
  }
}
