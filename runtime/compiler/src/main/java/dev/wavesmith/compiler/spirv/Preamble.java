package dev.wavesmith.compiler.spirv;

import dev.wavesmith.CompileException;
import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.nir.ForOtherStages;
import dev.wavesmith.generated.nir.SpirvExtension;
import dev.wavesmith.generated.spirv.AddressingModel;
import dev.wavesmith.generated.spirv.Capability;
import dev.wavesmith.generated.spirv.ExecutionMode;
import dev.wavesmith.generated.spirv.ExecutionModel;
import dev.wavesmith.generated.spirv.MemoryModel;
import dev.wavesmith.generated.spirv.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The start of a module: what it needs, and the entry point with its execution modes. */
final class Preamble extends ReaderPart {
  private record EntryPoint(int model, int function, int offset) {}

  private final List<EntryPoint> entryPoints = new ArrayList<>();
  private final IntList requirements = new IntList();
  private final IntList modes = new IntList();
  private final Map<Integer, String> imports = new HashMap<>();
  private final EntryPoint chosen;
  private final String entryName;
  private final int end;
  private final int kernelCount;
  private int glslImport;
  private int memoryModel = -1;
  private int sizeMode;

  /**
   * Without a wanted name, {@code kernel} chooses among a module's kernels, unless it is negative.
   */
  Preamble(Context context, @Nullable String wanted, int kernel) {
    super(context);
    boolean more = in.moveTo(Instruction.HEADER_WORDS);
    while (more && collect()) {
      more = in.advance();
    }
    if (!more) {
      throw new CompileException("the module has no functions");
    }
    end = in.offset();
    // The wrong stage explains more than the capabilities that come with it.
    List<EntryPoint> kernels = new ArrayList<>();
    for (EntryPoint entryPoint : entryPoints) {
      if (entryPoint.model() == ExecutionModel.Kernel) {
        kernels.add(entryPoint);
      }
    }
    kernelCount = wanted == null ? kernels.size() : 0;
    chosen = kernel >= 0 && kernel < kernelCount ? kernels.get(kernel) : choose(wanted);
    entryName = name(chosen);
    // What holds for a module's first kernel holds for the others.
    if (kernel <= 0) {
      requireDistinctNames(kernels);
    }
    types.setKernels(chosen.model() == ExecutionModel.Kernel);
    in.moveTo(chosen.offset());
    accept("the execution model", 1, ExecutionModel::value, ExecutionModel::name);
    checkRequirements();
    readModes();
  }

  private String name(EntryPoint entryPoint) {
    in.moveTo(entryPoint.offset());
    return in.string(3);
  }

  private void requireDistinctNames(List<EntryPoint> kernels) {
    Set<String> names = new HashSet<>();
    for (EntryPoint kernel : kernels) {
      in.require(names.add(name(kernel)), "two kernels have one name");
    }
  }

  private boolean collect() {
    switch (in.opcode()) {
      case Op.OpCapability, Op.OpExtension, Op.OpMemoryModel -> requirements.add(in.offset());
      case Op.OpExecutionMode, Op.OpExecutionModeId -> modes.add(in.offset());
      case Op.OpEntryPoint -> entryPoints.add(new EntryPoint(in.word(1), in.id(2), in.offset()));
      case Op.OpExtInstImport -> {
        in.define(in.id(1));
        imports.put(in.id(1), in.string(2));
        if (in.string(2).equals(GlslReader.SET_NAME)) {
          glslImport = in.id(1);
        }
      }
      case Op.OpNop -> {}
      default -> {
        return false;
      }
    }
    return true;
  }

  private EntryPoint choose(@Nullable String wanted) {
    if (entryPoints.isEmpty()) {
      checkRequirements();
      throw new CompileException("the module has no entry point");
    } else if (entryPoints.size() == 1 && wanted == null) {
      return entryPoints.get(0);
    }
    List<EntryPoint> named =
        entryPoints.stream().filter(e -> wanted == null || name(e).equals(wanted)).toList();
    if (named.isEmpty()) {
      throw new CompileException(
          "the module has no entry point named " + wanted + "; it has " + names(entryPoints));
    }
    List<EntryPoint> compute =
        named.stream().filter(e -> ExecutionModel.value(e.model()) >= 0).toList();
    if (compute.size() <= 1) {
      return compute.isEmpty() ? named.get(0) : compute.get(0);
    }
    return compute.stream()
        .filter(e -> name(e).equals("main"))
        .findFirst()
        .orElseThrow(
            () ->
                new CompileException(
                    "the module has several entry points; choose one of " + names(compute)));
  }

  private String names(List<EntryPoint> some) {
    return some.stream().map(this::name).collect(Collectors.joining(", "));
  }

  private void accept(
      String what, int index, IntUnaryOperator targets, IntFunction<@Nullable String> names) {
    int number = in.word(index);
    if (targets.applyAsInt(number) < 0) {
      throw in.unsupported(what, names.apply(number), number);
    }
  }

  private void checkRequirements() {
    for (int i = 0; i < requirements.size(); i++) {
      in.moveTo(requirements.get(i));
      if (in.opcode() == Op.OpCapability) {
        if (!servesOtherStages(Capability.name(in.word(1)))) {
          accept("the capability", 1, Capability::value, Capability::name);
        }
      } else if (in.opcode() == Op.OpExtension) {
        if (!SpirvExtension.NAMES.contains(in.string(1)) && !servesOtherStages(in.string(1))) {
          throw in.unsupported("the extension " + in.string(1));
        }
      } else {
        accept("the addressing model", 1, AddressingModel::value, AddressingModel::name);
        accept("the memory model", 2, MemoryModel::value, MemoryModel::name);
        memoryModel = in.word(2);
        in.require(
            entryPoints.isEmpty()
                || (in.word(1) == AddressingModel.Physical64) == types.areKernels(),
            "kernels need the addressing model Physical64, and shaders cannot have it");
      }
    }
    if (memoryModel < 0) {
      throw new CompileException("the module has no OpMemoryModel");
    }
  }

  private boolean servesOtherStages(@Nullable String requirement) {
    return requirement != null
        && ForOtherStages.NAMES.contains(requirement)
        && entryPoints.stream().anyMatch(e -> ExecutionModel.value(e.model()) < 0);
  }

  private void readModes() {
    for (int i = 0; i < modes.size(); i++) {
      in.moveTo(modes.get(i));
      if (in.id(1) == chosen.function()) {
        accept("the execution mode", 2, ExecutionMode::value, ExecutionMode::name);
        switch (in.word(2)) {
          case ExecutionMode.LocalSize, ExecutionMode.LocalSizeId -> sizeMode = in.offset();
          case ExecutionMode.RoundingModeRTZ -> floatModes.roundTowardZero(targetWidth());
          case ExecutionMode.DenormFlushToZero -> floatModes.flushDenormals(targetWidth());
          default -> {}
        }
      }
    }
  }

  private int targetWidth() {
    int width = in.word(3);
    in.require(width == 16 || width == 32 || width == 64, "its width must be 16, 32 or 64");
    return width;
  }

  /** The offset of the first instruction after the preamble. */
  int end() {
    return end;
  }

  /** How many kernels there are to choose from. */
  int kernelCount() {
    return kernelCount;
  }

  boolean hasWorkgroupSize() {
    return sizeMode != 0;
  }

  String entryName() {
    return entryName;
  }

  int entryFunction() {
    return chosen.function();
  }

  boolean isOneOfSeveralKernels() {
    return types.areKernels() && entryPoints.size() > 1;
  }

  int entryOffset() {
    return chosen.offset();
  }

  boolean hasVulkanMemoryModel() {
    return memoryModel == MemoryModel.Vulkan;
  }

  /** What rules may not assume. Call it once the constants are read. */
  FloatControls.Defaults forbiddenAssumptions() {
    int forbidden = types.areKernels() ? FloatControls.SPECIAL_VALUES : 0;
    int fastMathWidths = 0;
    for (int i = 0; i < modes.size(); i++) {
      in.moveTo(modes.get(i));
      int mode = in.id(1) == chosen.function() ? in.word(2) : -1;
      if (mode == ExecutionMode.SignedZeroInfNanPreserve) {
        forbidden |= FloatControls.SPECIAL_VALUES;
      } else if (mode == ExecutionMode.ContractionOff) {
        forbidden |= FloatControls.CONTRACTION;
      } else if (mode == ExecutionMode.FPFastMathDefault) {
        forbidden |= FloatControls.forbiddenBy((int) values.constant(in.id(4)));
        fastMathWidths |= types.at(3).width;
      }
    }
    return new FloatControls.Defaults(forbidden, fastMathWidths);
  }

  boolean isOpenClInstruction() {
    return in.id(3) != glslImport && OpenClReader.SET_NAME.equals(imports.get(in.id(3)));
  }

  /** Whether the current OpExtInst means something; refuses the sets that we lack. */
  boolean isSemantic() {
    if (in.id(3) == glslImport) {
      return true;
    }
    String set = imports.get(in.id(3));
    if (set == null) {
      throw in.invalid("%" + in.id(3) + " is not an imported instruction set");
    }
    if (set.startsWith("NonSemantic.")
        || set.equals("OpenCL.DebugInfo.100")
        || set.equals("DebugInfo")) {
      return false;
    }
    if (!set.equals(GlslReader.SET_NAME) && !set.equals(OpenClReader.SET_NAME)) {
      throw in.unsupported("the instruction set " + set);
    }
    return true;
  }

  /**
   * Call it once the constants are read.
   *
   * @param builtIn the constant that is decorated WorkgroupSize, which wins; or 0
   */
  List<Integer> workgroupSize(int builtIn) {
    in.moveTo(builtIn != 0 ? in.definitionOf(builtIn) : sizeMode != 0 ? sizeMode : chosen.offset());
    in.require(builtIn != 0 || sizeMode != 0, "the entry point has no workgroup size");
    List<Integer> size = new ArrayList<>();
    long invocations = 1;
    for (int axis = 0; axis < 3; axis++) {
      long extent = builtIn != 0 ? builtInExtent(builtIn, axis) : declaredExtent(axis);
      in.require(extent > 0, "the workgroup size must be at least 1 along each axis");
      invocations *= Type.capped(extent);
      if (invocations > Limits.INVOCATIONS) {
        throw in.invalid("the workgroup has more than " + Limits.INVOCATIONS + " invocations");
      }
      size.add((int) extent);
    }
    return List.copyOf(size);
  }

  private long builtInExtent(int constant, int axis) {
    in.require(values.typeOf(constant).isWords(3), "WorkgroupSize must be three 32-bit integers");
    return b.nir().bits(values.at(values.first(constant) + axis));
  }

  private long declaredExtent(int axis) {
    return in.word(2) == ExecutionMode.LocalSizeId
        ? values.constant(in.id(3 + axis))
        : in.literal(3 + axis, false);
  }
}
