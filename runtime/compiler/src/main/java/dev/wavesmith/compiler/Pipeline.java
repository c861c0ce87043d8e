package dev.wavesmith.compiler;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.allocate.RegisterAllocator;
import dev.wavesmith.compiler.finish.Assembler;
import dev.wavesmith.compiler.finish.DualIssue;
import dev.wavesmith.compiler.finish.HazardFixer;
import dev.wavesmith.compiler.finish.IssueHints;
import dev.wavesmith.compiler.finish.PseudoLowering;
import dev.wavesmith.compiler.finish.WaitInserter;
import dev.wavesmith.compiler.llvm.LlvmModule;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.compiler.nir.text.NirPrinter;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.CodeObjectWriter;
import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.compiler.object.KernelCode;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.compiler.opt.Optimizer;
import dev.wavesmith.compiler.schedule.Scheduler;
import dev.wavesmith.compiler.select.InstructionSelector;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.compiler.spirv.SpirvReader;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.generated.machine.Parameters;
import dev.wavesmith.generated.machine.Roles;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The passes for one target, with the storage that they keep from one compile to the next. One
 * thread at a time reads a shader into it, and then asks for one result.
 */
public final class Pipeline {
  private final Target target;
  private final Parameters limits;
  private final NirBuilder builder = new NirBuilder();
  private final SpirvReader reader = new SpirvReader(builder);
  private final MachineEmitter emitter;
  private final Optimizer optimizer;
  private final InstructionSelector selector;
  private final Scheduler scheduler;
  private final RegisterAllocator allocator;
  private final PseudoLowering pseudoLowering;
  private final @Nullable DualIssue dualIssue;
  private final WaitInserter waits;
  private final HazardFixer hazards;
  private final IssueHints hints;
  private final Assembler assembler;
  private final CodeObjectWriter writer;
  private final List<ArgumentLayout> layouts = new ArrayList<>();
  private final TargetId id;
  private @Nullable LlvmModule llvm;
  private boolean checks;
  private @Nullable Trace trace;

  public Pipeline(Target target, TargetId id) {
    this.target = target;
    this.id = id;
    limits = target.parameters();
    Program program = new Program(target);
    emitter = new MachineEmitter(program);
    Roles roles = target.roles(emitter);
    optimizer = new Optimizer(builder, target);
    selector = new InstructionSelector(target, program, emitter, roles);
    scheduler = new Scheduler(program);
    allocator = new RegisterAllocator(program, emitter, roles);
    pseudoLowering = new PseudoLowering(program, roles);
    dualIssue = program.pairs == null ? null : new DualIssue(program, program.pairs);
    waits = new WaitInserter(program, emitter);
    hazards = new HazardFixer(program, emitter);
    hints = new IssueHints(program, roles);
    assembler = new Assembler(target, program, roles);
    writer = new CodeObjectWriter(target, id);
  }

  /** Says whether the IR and the allocation are verified after each pass. */
  public void setChecks(boolean enabled) {
    checks = enabled;
  }

  /** Records the next compile in a trace, or in none. */
  public void setTrace(@Nullable Trace next) {
    trace = next;
    builder.recordRulesIn(next == null ? null : next.nirRules);
    emitter.recordOriginsIn(next == null ? null : next.origins);
    assembler.recordIn(next == null ? null : next.listing);
  }

  public void setRewrites(boolean enabled) {
    builder.setRewrites(enabled);
  }

  public Shader read(byte[] spirv, ReaderOptions options) {
    return read(spirv, options, SpirvReader.ONLY_ENTRY_POINT);
  }

  private Shader read(byte[] spirv, ReaderOptions options, int kernel) {
    optimizer.start(Builder.Mode.FOLD, checks);
    return reader.read(spirv, options, kernel, trace == null ? null : trace.lines);
  }

  /** The code object of a module's shader, or of all its kernels unless the options name one. */
  public byte[] compile(byte[] spirv, ReaderOptions options) {
    start(null);
    addAll(spirv, options);
    return writer.finish();
  }

  /** The same as LLVM IR, which {@code LlvmTools} makes a code object of. */
  public LlvmModule toLlvm(byte[] spirv, ReaderOptions options) {
    LlvmModule module = new LlvmModule(target, id);
    start(module);
    addAll(spirv, options);
    return module;
  }

  /** The LLVM IR of the shader that was read last. */
  public LlvmModule toLlvm(Shader shader) {
    LlvmModule module = new LlvmModule(target, id);
    start(module);
    add(shader);
    return module;
  }

  private void addAll(byte[] spirv, ReaderOptions options) {
    int kernel = 0;
    do {
      add(read(spirv, options, kernel));
    } while (++kernel < reader.kernelCount());
  }

  public Shader parse(String nirText) {
    optimizer.start(Builder.Mode.VERBATIM, checks);
    return NirParser.parse(nirText, builder);
  }

  /** The optimised NIR of the shader that was read last. */
  public String toNir(Shader read) {
    Shader shader = optimizer.optimize(read);
    optimizer.clean();
    optimizer.clean();
    return NirPrinter.print(shader, optimizer.body());
  }

  /** The code object of the shader that was read last. */
  public byte[] toElf(Shader shader) {
    start(null);
    add(shader);
    return writer.finish();
  }

  /** Those of the kernels in the last code object. */
  public List<ArgumentLayout> layouts() {
    return List.copyOf(layouts);
  }

  private void start(@Nullable LlvmModule module) {
    llvm = module;
    writer.start();
    layouts.clear();
  }

  private void add(Shader read) {
    requireAtMost(read.invocations(), limits.maxWorkgroupSize(), "invocations in a workgroup");
    requireAtMost(read.sharedBytes(), limits.maxSharedBytes(), "bytes of shared memory");
    Shader shader = optimizer.optimize(read);
    if (!target.hardware().features().contains("images")) {
      refuseImages(shader);
    }
    ArgumentLayout layout = new ArgumentLayout(shader, target.hardware());
    layouts.add(layout);
    long arrayBytes =
        llvm == null ? optimizer.lower(shader, layout) : llvm.add(shader, layout, optimizer);
    requireAtMost(arrayBytes, limits.maxScratchBytes(), "bytes of private memory");
    if (llvm == null) {
      addMachineCode(shader, layout, arrayBytes);
    }
  }

  private void addMachineCode(Shader shader, ArgumentLayout layout, long arrayBytes) {

    boolean needsSetUp = !target.hardware().features().contains("architected_scratch");
    EntryAbi abi = select(shader, needsSetUp && arrayBytes > 0);
    RegisterAllocator.Usage usage =
        allocator.allocate(shader.invocations(), (int) arrayBytes, checks);
    if (needsSetUp && arrayBytes == 0 && usage.scratchBytes() > 0) {
      // Spills turned out to need scratch memory, whose set-up moves the entry registers.
      abi = select(shader, true);
      usage = allocator.allocate(shader.invocations(), 0, checks);
    }
    requireAtMost(usage.scratchBytes(), limits.maxScratchBytes(), "bytes of private memory");
    pseudoLowering.lower();
    if (dualIssue != null) {
      dualIssue.pair();
    }
    waits.insert();
    hazards.fix();
    hints.insert();

    IntList words = assembler.assemble();
    assembler.padTo(writer.paddedCodeBytes(words.size() * Integer.BYTES));
    KernelCode code =
        new KernelCode(
            words,
            assembler.sgprs(usage.sgprs()),
            usage.vgprs(),
            usage.scratchBytes(),
            usage.spilledSgprs(),
            usage.spilledVgprs());
    KernelCode allotted = writer.add(shader, layout, abi, code);
    if (trace != null) {
      trace.count(target, shader, allotted);
    }
  }

  private EntryAbi select(Shader shader, boolean setsUpScratch) {
    EntryAbi abi =
        selector.select(
            optimizer.body(), writer.tableDistance(shader.tables().limit()), setsUpScratch);
    scheduler.schedule(shader.invocations(), shader.sharedBytes());
    return abi;
  }

  private void refuseImages(Shader shader) {
    for (Shader.Resource resource : shader.resources()) {
      if (resource.kind().needsImages()) {
        String where =
            shader.kernel() != null
                ? "the kernel " + shader.name() + " has one"
                : "the shader declares one at set %d, binding %d"
                    .formatted(resource.set(), resource.binding());
        throw new UnsupportedFeatureException(
            target.hardware().processor() + " has no images or samplers, and " + where);
      }
    }
  }

  private void requireAtMost(long needed, int limit, String what) {
    if (needed > limit) {
      throw new UnsupportedFeatureException(
          "the shader needs "
              + needed
              + " "
              + what
              + ", and "
              + target.hardware().processor()
              + " has "
              + limit);
    }
  }
}
