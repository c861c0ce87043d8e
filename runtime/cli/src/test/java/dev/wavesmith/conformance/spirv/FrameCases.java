package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.bits;
import static dev.wavesmith.conformance.spirv.Expected.truth;

import dev.wavesmith.conformance.spirv.RowShader.Section;
import java.util.stream.Stream;

/** What surrounds the arithmetic: debug information, decorations, constants, branches, pointers. */
final class FrameCases {
  private FrameCases() {}

  static Stream<Case> all() {
    return Stream.concat(
        Stream.of(withoutMeaning(), decorations(), constants(), addresses()),
        Stream.of(8, 16, 32, 64).map(FrameCases::switches));
  }

  private static Case withoutMeaning() {
    return new Case("instructions without a meaning", Shape.WORD)
        .usingFewRows()
        .needing("ExpectAssumeKHR")
        .extendedBy("SPV_KHR_expect_assume")
        .extendedBy("SPV_KHR_relaxed_extended_instruction")
        .with(Section.IMPORTS, "%notes = OpExtInstImport \"NonSemantic.Notes\"")
        .with(
            Section.DEBUG,
            """
            %file = OpString "a.comp" OpSource GLSL 460 %file "void" OpSourceContinued " main() {}"
            OpSourceExtension "GL_anything" OpName %main "main" OpMemberName %block 0 "words"
            OpModuleProcessed "an optimiser"
            """)
        .with(
            Section.DECLARATIONS,
            """
            %early = OpExtInstWithForwardRefsKHR %void %notes 1 %late
            %late = OpExtInst %void %notes 2 %file OpLine %file 1 1""")
        .let("%is_same", Shape.BOOL, "OpIEqual %x0 %x0")
        .with(Section.CODE, "OpLine %file 2 3 OpNop OpAssumeTrueKHR %is_same OpNoLine")
        .with(Section.CODE, "%note = OpExtInst %void %notes 3 %x0")
        .gives(Shape.WORD, "OpIAdd %x0 %c1", (x, k) -> bits(x.bits(0) + 1));
  }

  /** The group gives the view its offset, so it reads the high half of the operand's word. */
  private static Case decorations() {
    return new Case("decorations", Shape.integer(64))
        .usingFewRows()
        .with(
            Section.ANNOTATIONS,
            """
            OpDecorate %second Offset 4 %second = OpDecorationGroup
            OpGroupMemberDecorate %second %Half 0
            OpDecorate %first_binding DescriptorSet 0 OpDecorate %first_binding Binding 0
            %first_binding = OpDecorationGroup OpGroupDecorate %first_binding %view
            OpDecorate %Halves ArrayStride 8 OpDecorate %View Block OpMemberDecorate %View 0 Offset 0
            OpDecorateString %view UserSemantic "view" OpMemberDecorateString %View 0 UserSemantic "all"
            OpDecorateId %workgroup UniformId %c2""")
        .with(
            Section.DECLARATIONS,
            """
            %Half = OpTypeStruct %i32 %Halves = OpTypeRuntimeArray %Half %View = OpTypeStruct %Halves
            %ViewPointer = OpTypePointer StorageBuffer %View
            %HalfPointer = OpTypePointer StorageBuffer %i32
            %view = OpVariable %ViewPointer StorageBuffer""")
        .let("%half_at", "%HalfPointer", "OpInBoundsAccessChain %view %c0 %operand_row %c0")
        .gives(Shape.WORD, "OpLoad %half_at", (x, k) -> bits(x.bits(0) >> 32));
  }

  private static Case constants() {
    return new Case("constants", Shape.BOOL, Shape.BOOL.vector(4), Shape.integer(16).vector(3))
        .usingFewRows()
        .needing("ReplicatedCompositesEXT")
        .extendedBy("SPV_EXT_replicated_composites")
        .with(
            Section.DECLARATIONS,
            """
            %yes = OpConstantTrue %bool %no = OpConstantFalse %bool
            %on = OpSpecConstantTrue %bool %off = OpSpecConstantFalse %bool
            %flags = OpSpecConstantComposite %boolx4 %yes %no %on %off
            %seven = OpSpecConstant %i16 7 %square = OpSpecConstantOp %i16 IMul %seven %seven
            %squares = OpSpecConstantCompositeReplicateEXT %i16x3 %square
            %nine = OpConstant %i16 9 %nines = OpConstantCompositeReplicateEXT %i16x3 %nine""")
        .let("%chosen", "%i16x3", "OpSelect %x0 %squares %nines")
        .gives(
            Shape.BOOL.vector(4),
            "OpLogicalEqual %x1 %flags",
            (x, k) -> truth(x.bits(1, k) != k % 2))
        .gives(
            Shape.integer(16).vector(3),
            "OpIAdd %x2 %chosen",
            (x, k) -> bits(x.bits(2, k) + (x.bits(0) != 0 ? 49 : 9)));
  }

  /** The addresses are only computed with. */
  private static Case addresses() {
    return new Case("addresses", Shape.integer(64), Shape.integer(16))
        .usingFewRows()
        .needing("PhysicalStorageBufferAddresses")
        .with(
            Section.ANNOTATIONS,
            """
            OpMemberDecorate %Node 0 Offset 0 OpMemberDecorate %Node 1 Offset 8
            OpDecorate %Node Block OpDecorate %Link ArrayStride 24""")
        .with(
            Section.DECLARATIONS,
            """
            OpTypeForwardPointer %Link PhysicalStorageBuffer %Node = OpTypeStruct %Link %i32
            %Link = OpTypePointer PhysicalStorageBuffer %Node
            %Field = OpTypePointer PhysicalStorageBuffer %i32""")
        .let("%node", "%Link", "OpConvertUToPtr %x0")
        .let("%field", "%Field", "OpPtrAccessChain %node %x1 %c1")
        .gives(
            Shape.integer(64),
            "OpConvertPtrToU %field",
            (x, k) -> bits(x.bits(0) + 24 * x.signed(1, 0) + 8))
        .gives(Shape.WORD.vector(2), "OpBitcast %node", (x, k) -> bits(x.bits(0) >> (32 * k)));
  }

  private static Case switches(int width) {
    Shape type = Shape.integer(width);
    long sign = 1L << (width - 1);
    return new Case("a switch on " + type, type)
        .usingFewRows()
        .with(
            Section.CODE,
            """
            OpSelectionMerge %joined None OpSwitch %x0 %other 0 %low 1 %low SIGN %high
            %low = OpLabel OpBranch %joined
            %high = OpLabel OpBranch %joined
            %other = OpLabel OpSelectionMerge %never None OpSwitch %x0 %rest 1 %impossible
            %impossible = OpLabel OpUnreachable
            %rest = OpLabel OpBranch %never
            %never = OpLabel OpBranch %joined
            %joined = OpLabel"""
                .replace("SIGN", Long.toUnsignedString(sign)))
        .gives(
            Shape.WORD,
            "OpPhi %c5 %low %c6 %high %c7 %never",
            (x, k) -> bits(x.bits(0) == sign ? 6 : x.bits(0) >>> 1 == 0 ? 5 : 7));
  }
}
