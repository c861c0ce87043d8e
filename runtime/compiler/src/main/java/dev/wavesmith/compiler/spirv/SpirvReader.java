package dev.wavesmith.compiler.spirv;

import dev.wavesmith.SourceLine;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.spirv.Op;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SPIR-V compute shader into NIR: scalar, fully inlined, with structured control flow, and
 * with local variables in place of phis. One reader serves many modules, on one thread. {@link
 * Limits} has what it refuses as too large.
 */
public final class SpirvReader {
  private final Context context;
  private final Instruction in;
  private final ConstantArrays constantArrays;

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
    return read(spirv, options, null);
  }

  /** Also gives each instruction a source line, as its place in {@code lines}, counted from 1. */
  public Shader read(byte[] spirv, ReaderOptions options, @Nullable List<SourceLine> lines) {
    try {
      context.open(spirv);
      context.lines = lines == null ? null : new DebugLines(context, spirv.length / 4, lines);
      constantArrays.reset();
      Shader shader = readModule(options);
      if (context.lines != null) {
        context.lines.finish();
      }
      return shader;
    } catch (LimitException e) {
      throw in.invalid(Objects.requireNonNull(e.getMessage()));
    }
  }

  private Shader readModule(ReaderOptions options) {
    Preamble preamble = new Preamble(context, options.entryPoint());
    Specialization specialization = new Specialization(context.b, options);
    ConstantReader constants = new ConstantReader(context, specialization);
    Variables variables = new Variables(context, constantArrays);
    readDeclarations(preamble, constants, variables);
    specialization.checkAllLiteralsUsed();

    Functions functions = new Functions(context, constantArrays);
    functions.scan();

    List<Integer> workgroupSize = preamble.workgroupSize(constants.workgroupSize());
    Invocation invocation = new Invocation(context, workgroupSize, options.waveSize());
    ConstantTables tables = new ConstantTables(context);
    new BodyReader(context, preamble, functions, variables, tables, invocation).readEntryPoint();
    return variables.describe(preamble.entryName(), workgroupSize, tables.data());
  }

  /** Stops at the first function. */
  private void readDeclarations(Preamble preamble, ConstantReader constants, Variables variables) {
    in.moveTo(preamble.end());
    while (in.opcode() != Op.OpFunction) {
      switch (in.opcode()) {
        case Op.OpName,
            Op.OpMemberName,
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
        default -> {
          if (!context.decorations.read() && !constants.read() && !context.types.read()) {
            throw Op.name(in.opcode()) == null
                ? in.unsupportedOpcode()
                : in.invalid("it cannot stand among the declarations");
          }
        }
      }
      in.require(in.advance(), "the module ends after it, with no functions");
    }
  }
}
