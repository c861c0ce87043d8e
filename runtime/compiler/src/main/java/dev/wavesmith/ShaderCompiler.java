package dev.wavesmith;

import dev.wavesmith.compiler.Pipeline;
import dev.wavesmith.compiler.PipelinePool;
import dev.wavesmith.compiler.Suggestion;
import dev.wavesmith.compiler.Trace;
import dev.wavesmith.compiler.llvm.LlvmTools;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.generated.Provenance;
import dev.wavesmith.generated.machine.Targets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles SPIR-V compute shaders and OpenCL kernels for one processor. It is immutable and
 * thread-safe. Bad or unsupported input throws {@link CompileException}.
 *
 * <pre>{@code
 * byte[] elf = ShaderCompiler.forTarget(processor).compile(spirv).elf();
 * }</pre>
 */
public final class ShaderCompiler {
  private final String processor;
  private final PipelinePool pipelines;
  private final ReaderOptions options;
  private final boolean checks;
  private final boolean rewrites;
  private final Backend backend;
  private final LlvmTools llvmTools;

  private ShaderCompiler(
      String processor,
      PipelinePool pipelines,
      ReaderOptions options,
      boolean checks,
      boolean rewrites,
      Backend backend,
      LlvmTools llvmTools) {
    this.processor = processor;
    this.pipelines = pipelines;
    this.options = options;
    this.checks = checks;
    this.rewrites = rewrites;
    this.backend = backend;
    this.llvmTools = llvmTools;
  }

  /** The names of the processors that code can be made for. */
  public static List<String> targets() {
    return Targets.processors();
  }

  /** Names the definitions that this compiler was made from, as their audit and rule book do. */
  public static String definitionsHash() {
    return Provenance.definitionsHash();
  }

  /**
   * A compiler for one of the {@link #targets}, at its smallest wave size. Settings may follow the
   * name as ROCm spells them, such as {@code :xnack-}.
   */
  public static ShaderCompiler forTarget(String target) {
    TargetId id = TargetId.parse(target);
    String processor = id.processor();
    List<Integer> sizes = Targets.waveSizes(processor);
    if (sizes.isEmpty()) {
      throw new UnsupportedFeatureException(
          "there is no target '"
              + processor
              + "'"
              + Suggestion.forName(processor, targets())
              + "\nThe targets are "
              + String.join(", ", targets()));
    }
    ReaderOptions defaults = new ReaderOptions(null, sizes.get(0), Map.of(), Map.of());
    return new ShaderCompiler(
        processor,
        new PipelinePool(id, sizes.get(0)),
        defaults,
        false,
        true,
        Backend.NATIVE,
        new LlvmTools(null));
  }

  /** The processor, without any settings. */
  public String target() {
    return processor;
  }

  /** The lanes of a wave, which is also the size of a subgroup. */
  public int waveSize() {
    return options.waveSize();
  }

  /** The wave sizes that code can be made for on this processor, ascending. */
  public List<Integer> waveSizes() {
    return Targets.waveSizes(processor);
  }

  /** A compiler for another of the {@link #waveSizes}. */
  public ShaderCompiler withWaveSize(int lanes) {
    if (!waveSizes().contains(lanes)) {
      throw new UnsupportedFeatureException(
          "wave size "
              + lanes
              + " is not supported on "
              + processor
              + "; its sizes are "
              + waveSizes());
    }
    ReaderOptions changed =
        new ReaderOptions(
            options.entryPoint(),
            lanes,
            options.specializationLiterals(),
            options.specializationBits());
    return new ShaderCompiler(
        processor,
        lanes == waveSize() ? pipelines : new PipelinePool(pipelines.id(), lanes),
        changed,
        checks,
        rewrites,
        backend,
        llvmTools);
  }

  /** A compiler for the entry point of this name; a module with several needs one. */
  public ShaderCompiler withEntryPoint(String name) {
    return with(
        new ReaderOptions(
            name, waveSize(), options.specializationLiterals(), options.specializationBits()));
  }

  /**
   * A compiler that gives a specialization constant a value. The module must have the constant.
   *
   * @param literal a decimal or float number, {@code true} or {@code false}, or bits in hex
   */
  public ShaderCompiler withSpecialization(int id, String literal) {
    return with(
        new ReaderOptions(
            options.entryPoint(),
            waveSize(),
            plus(options.specializationLiterals(), id, literal),
            minus(options.specializationBits(), id)));
  }

  /** The same with an integer, which must fit the constant's type. */
  public ShaderCompiler withSpecialization(int id, long value) {
    return withSpecialization(id, Long.toString(value));
  }

  /** The same with a finite number, for a float of any width. */
  public ShaderCompiler withSpecialization(int id, double value) {
    return withSpecialization(id, Double.toString(value));
  }

  /** The same for a boolean. */
  public ShaderCompiler withSpecialization(int id, boolean value) {
    return withSpecialization(id, Boolean.toString(value));
  }

  /**
   * A compiler that gives a specialization constant these bits, if the module has it, as in Vulkan.
   */
  public ShaderCompiler withSpecializationBits(int id, long bits) {
    return with(
        new ReaderOptions(
            options.entryPoint(),
            waveSize(),
            minus(options.specializationLiterals(), id),
            plus(options.specializationBits(), id, bits)));
  }

  /** A compiler that verifies its own work after each pass, which is many times slower. */
  public ShaderCompiler withChecks(boolean enabled) {
    return new ShaderCompiler(processor, pipelines, options, enabled, rewrites, backend, llvmTools);
  }

  /** A compiler without the algebraic rewrites makes worse code; it serves to test the rules. */
  public ShaderCompiler withRewrites(boolean enabled) {
    return new ShaderCompiler(processor, pipelines, options, checks, enabled, backend, llvmTools);
  }

  /** A compiler whose code objects come from another code generator. */
  public ShaderCompiler withBackend(Backend chosen) {
    return new ShaderCompiler(processor, pipelines, options, checks, rewrites, chosen, llvmTools);
  }

  /** A compiler whose {@link Backend#LLVM} takes its tools from a folder, and not from the PATH. */
  public ShaderCompiler withLlvmFolder(Path folder) {
    return new ShaderCompiler(
        processor, pipelines, options, checks, rewrites, backend, new LlvmTools(folder));
  }

  /** Compiles a SPIR-V module in either byte order: its shader, or all its kernels. */
  public CodeObject compile(byte[] spirv) {
    return object(
        null,
        pipeline ->
            backend == Backend.LLVM
                ? llvmTools.compile(pipeline.toLlvm(spirv, options))
                : pipeline.compile(spirv, options));
  }

  /** Compiles the text that {@link #nir(byte[])} gives. */
  public CodeObject compileNir(String text) {
    return object(
        null,
        pipeline ->
            backend == Backend.LLVM
                ? llvmTools.compile(pipeline.toLlvm(parse(pipeline, text)))
                : pipeline.toElf(parse(pipeline, text)));
  }

  /** The text that {@link Backend#LLVM} hands to LLVM. Making it needs no LLVM. */
  public String llvm(byte[] spirv) {
    return run(null, pipeline -> pipeline.toLlvm(spirv, options).text());
  }

  /** The same, from NIR text. */
  public String llvm(String nirText) {
    return run(null, pipeline -> pipeline.toLlvm(parse(pipeline, nirText)).text());
  }

  /** Compiles a module to the same code as {@link #compile}, and says where that came from. */
  public Explanation explain(byte[] spirv) {
    return explain(pipeline -> pipeline.read(spirv, options));
  }

  /** The same, from NIR text, which has no source lines. */
  public Explanation explainNir(String text) {
    return explain(pipeline -> parse(pipeline, text));
  }

  private Explanation explain(Function<Pipeline, Shader> input) {
    requireNative("explains its code");
    Trace trace = new Trace(true);
    CodeObject object = object(trace, pipeline -> pipeline.toElf(input.apply(pipeline)));
    return trace.explain(object, pipelines.catalog());
  }

  /** Compiles a module as {@link #compile} does, and counts what each kernel has and needs. */
  public List<Statistics> statistics(byte[] spirv) {
    return statistics(pipeline -> pipeline.compile(spirv, options));
  }

  /** The same, from NIR text. */
  public List<Statistics> statistics(String nirText) {
    return statistics(pipeline -> pipeline.toElf(parse(pipeline, nirText)));
  }

  private List<Statistics> statistics(Function<Pipeline, byte[]> toElf) {
    requireNative("has statistics");
    Trace trace = new Trace(false);
    run(trace, toElf);
    return trace.statistics();
  }

  private void requireNative(String ability) {
    if (backend != Backend.NATIVE) {
      throw new UnsupportedFeatureException("only the native back end " + ability);
    }
  }

  /** Builds the descriptors that this processor's code objects take. */
  public Descriptors descriptors() {
    return DescriptorWriter.of(pipelines.hardware());
  }

  /** Every rule that this compiler can fire. */
  public List<Definition> rules() {
    return pipelines.catalog().stream().filter(definition -> definition.kind().isRule()).toList();
  }

  /** A module's optimised NIR as text, from before anything depends on the processor. */
  public String nir(byte[] spirv) {
    return run(null, pipeline -> pipeline.toNir(pipeline.read(spirv, options)));
  }

  /** The same, from NIR text. */
  public String nir(String text) {
    return run(null, pipeline -> pipeline.toNir(parse(pipeline, text)));
  }

  private Shader parse(Pipeline pipeline, String text) {
    if (!options.specializationLiterals().isEmpty()) {
      throw new CompileException("NIR text has no specialization constants");
    }
    Shader shader = pipeline.parse(text);
    if (options.entryPoint() != null && !options.entryPoint().equals(shader.name())) {
      throw new CompileException(
          "there is no entry point '"
              + options.entryPoint()
              + "'; the shader is '"
              + shader.name()
              + "'");
    }
    return shader;
  }

  private CodeObject object(@Nullable Trace trace, Function<Pipeline, byte[]> toElf) {
    return run(trace, pipeline -> new CodeObject(toElf.apply(pipeline), pipeline.layouts()));
  }

  /** A pipeline that has failed is dropped, so that nothing it left can reach another compile. */
  private <T> T run(@Nullable Trace trace, Function<Pipeline, T> work) {
    Pipeline pipeline = pipelines.take();
    pipeline.setChecks(checks);
    pipeline.setRewrites(rewrites);
    pipeline.setTrace(trace);
    try {
      T result = work.apply(pipeline);
      pipelines.giveBack(pipeline);
      return result;
    } catch (LimitException e) {
      throw new UnsupportedFeatureException(e.reason(), e);
    }
  }

  private ShaderCompiler with(ReaderOptions changed) {
    return new ShaderCompiler(processor, pipelines, changed, checks, rewrites, backend, llvmTools);
  }

  private static <V> Map<Integer, V> plus(Map<Integer, V> values, int id, V value) {
    Map<Integer, V> changed = new HashMap<>(values);
    changed.put(id, value);
    return changed;
  }

  private static <V> Map<Integer, V> minus(Map<Integer, V> values, int id) {
    Map<Integer, V> changed = new HashMap<>(values);
    changed.remove(id);
    return changed;
  }
}
