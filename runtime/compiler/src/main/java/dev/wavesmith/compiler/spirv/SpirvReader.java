package dev.wavesmith.compiler.spirv;

import dev.wavesmith.SourceLine;
import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.spirv.Op;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SPIR-V compute shader or kernel into NIR: scalar, fully inlined, with structured control
 * flow, and with local variables in place of phis. One reader serves many modules, on one thread.
 * {@link Limits} has what it refuses as too large.
 */
public final class SpirvReader {
  /** For a module that must not have several kernels, unless the options name one. */
  public static final int ONLY_ENTRY_POINT = -1;

  private final Context context;
  private final Instruction in;
  private final ConstantArrays constantArrays;
  private int kernelCount;
  private @Nullable KernelIndex index;

  public SpirvReader(NirBuilder builder) {
    context = new Context(builder);
    in = context.in;
    constantArrays = new ConstantArrays(context);
  }

  /**
   * Builds the entry point's code. The builder must have been started in the mode that only folds.
   *
   * @throws CompileException if the module is invalid, too large or not supported
   */
  public Shader read(byte[] spirv, ReaderOptions options) {
    return read(spirv, options, ONLY_ENTRY_POINT, null);
  }

  /** How many kernels the last module has, if no entry point was named. */
  public int kernelCount() {
    return kernelCount;
  }

  /**
   * Also gives each instruction a source line, as its place in {@code lines}, counted from 1.
   *
   * @param kernel which of the module's kernels, if it has any and the options name no entry point.
   *     Any but the first must be of the module that was read last.
   */
  public Shader read(
      byte[] spirv, ReaderOptions options, int kernel, @Nullable List<SourceLine> lines) {
    try {
      if (kernel > 0) {
        in.reopen();
      } else {
        in.open(spirv);
        index = null;
      }
      context.reset();
      context.lines = lines == null ? null : new DebugLines(context, spirv.length / 4, lines);
      constantArrays.reset();
      Shader shader = readModule(options, kernel);
      if (context.lines != null) {
        context.lines.finish();
      }
      return shader;
    } catch (LimitException e) {
      throw in.invalid(Objects.requireNonNull(e.getMessage()));
    }
  }

  private Shader readModule(ReaderOptions options, int kernel) {
    Preamble preamble = new Preamble(context, options.entryPoint(), kernel);
    kernelCount = preamble.kernelCount();
    Specialization specialization = new Specialization(context.b, options);
    ConstantTables tables = new ConstantTables(context);
    ConstantPointers pointers = new ConstantPointers(context, tables);
    context.values.encodePointersWith(pointers);
    ConstantReader constants = new ConstantReader(context, specialization, pointers);
    Variables variables = new Variables(context, constantArrays);
    Functions functions = readOutline(preamble, constants, variables);
    specialization.checkAllLiteralsUsed();

    boolean isKernel = context.types.areKernels();
    boolean isOpen = isKernel && !preamble.hasWorkgroupSize();
    List<Integer> workgroupSize =
        isOpen
            ? Collections.nCopies(3, KernelSignature.OPEN_WORKGROUP)
            : preamble.workgroupSize(constants.workgroupSize());
    KernelParameters parameters = new KernelParameters(context, variables, !isOpen);
    Invocation invocation =
        isKernel
            ? new WorkItem(context, workgroupSize, options.waveSize(), parameters)
            : new Invocation(context, workgroupSize, options.waveSize());
    new BodyReader(context, preamble, functions, variables, tables, invocation, parameters)
        .readEntryPoint();
    return variables.describe(
        preamble.entryName(),
        workgroupSize,
        tables.data(),
        isKernel ? parameters.signature() : null);
  }

  /** Reads the declarations, and finds the functions. */
  private Functions readOutline(Preamble preamble, ConstantReader constants, Variables variables) {
    Functions functions = new Functions(context, constantArrays);
    in.moveTo(preamble.end());
    if (!preamble.isOneOfSeveralKernels()) {
      readDeclarations(preamble, constants, variables);
      functions.scan();
      return functions;
    }
    if (index == null) {
      index = new KernelIndex(in);
    }
    for (int offset : index.neededBy(preamble.entryFunction())) {
      in.moveTo(offset);
      if (in.opcode() == Op.OpFunction) {
        functions.postpone();
      } else {
        readDeclaration(preamble, constants, variables);
      }
    }
    return functions;
  }

  private void readDeclarations(Preamble preamble, ConstantReader constants, Variables variables) {
    while (in.opcode() != Op.OpFunction) {
      readDeclaration(preamble, constants, variables);
      in.require(in.advance(), "the module ends after it, with no functions");
    }
  }

  private void readDeclaration(Preamble preamble, ConstantReader constants, Variables variables) {
    switch (in.opcode()) {
      case Op.OpName -> {
        if (context.types.areKernels()) {
          context.decorations.noteName();
        }
      }
      case Op.OpMemberName,
          Op.OpString,
          Op.OpSource,
          Op.OpSourceContinued,
          Op.OpSourceExtension,
          Op.OpModuleProcessed,
          Op.OpLine,
          Op.OpNoLine,
          Op.OpNop -> {}
      case Op.OpExtInst, Op.OpExtInstWithForwardRefsKHR ->
          in.require(!preamble.isSemantic(), "it must be in a function");
      case Op.OpVariable -> variables.declareGlobal();
      case Op.OpConstantSampler -> variables.resources().declareLiteralSampler();
      default -> {
        if (!context.decorations.read() && !constants.read() && !context.types.read()) {
          throw Op.name(in.opcode()) == null
              ? in.unsupportedOpcode()
              : in.invalid("it cannot stand among the declarations");
        }
      }
    }
  }
}
