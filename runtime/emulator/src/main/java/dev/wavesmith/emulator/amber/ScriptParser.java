package dev.wavesmith.emulator.amber;

import dev.wavesmith.Sampler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.ComputeJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;

/** Reads a whole script: it makes the declared objects, and gives the commands as steps. */
final class ScriptParser {
  private static final int MAX_GROUPS = 65_535;
  private static final int MAX_REPEATS = 10_000;

  private final Tokens tokens;
  private final ScriptFiles files;
  private final ShaderTranslator translator;
  private final SortedSet<Integer> subgroupSizes;
  private final MemoryBudget budget = new MemoryBudget();
  private final DataTypes types = new DataTypes(budget);
  private final Names<ScriptShader> shaders = new Names<>("shader");
  private final Names<ScriptBuffer> buffers = new Names<>("buffer");
  private final Names<Sampler> samplers = new Names<>("sampler");
  private final Names<Pipeline> pipelines = new Names<>("pipeline");

  ScriptParser(
      Tokens tokens, Path script, ShaderTranslator translator, SortedSet<Integer> subgroupSizes) {
    this.tokens = tokens;
    files = new ScriptFiles(script, budget);
    this.translator = translator;
    this.subgroupSizes = subgroupSizes;
  }

  List<Step> parse() {
    List<Step> steps = new ArrayList<>();
    while (tokens.nextStatement()) {
      String keyword = tokens.word("a command");
      switch (keyword) {
        case "DEVICE_FEATURE" -> Requirements.feature(tokens.word("a feature"));
        case "DEVICE_EXTENSION", "INSTANCE_EXTENSION" ->
            Requirements.extension(tokens.word("an extension"));
        case "DEVICE_PROPERTY" -> Requirements.property(tokens.word("a property"));
        case "ACCELERATION_STRUCTURE" ->
            throw new UnsupportedFeatureException("acceleration structures");
        case "SET" -> engineData();
        case "VIRTUAL_FILE" -> files.declareVirtual(tokens);
        case "SHADER" -> new ShaderParser(tokens, files, translator).declare(shaders);
        case "STRUCT" -> types.declareStruct(tokens);
        case "BUFFER", "IMAGE" -> buffer(keyword);
        case "SAMPLER" -> samplers.declare(samplers.fresh(tokens), SamplerParser.sampler(tokens));
        case "PIPELINE" -> pipeline();
        case "DERIVE_PIPELINE" -> derivedPipeline();
        case "REPEAT" -> steps.add(repeat());
        default -> steps.add(step(keyword));
      }
    }
    return steps;
  }

  /** The one setting is a time limit for a real GPU, which has no meaning for an emulator. */
  private void engineData() {
    tokens.expect("ENGINE_DATA");
    tokens.countAfter("fence_timeout_ms");
  }

  private void buffer(String keyword) {
    String name = buffers.fresh(tokens);
    BufferParser parser = new BufferParser(tokens, types, files, budget);
    buffers.declare(name, keyword.equals("IMAGE") ? parser.image(name) : parser.buffer(name));
  }

  private void pipeline() {
    if (tokens.peek().matches("graphics|ray_?tracing")) {
      throw new UnsupportedFeatureException(tokens.peek() + " pipelines");
    }
    tokens.expect("compute");
    pipelines.declare(pipelines.fresh(tokens), pipelineParser().body());
  }

  private void derivedPipeline() {
    String name = pipelines.fresh(tokens);
    tokens.expect("FROM");
    pipelines.declare(name, pipelineParser().derive(pipelines.use(tokens)));
  }

  private PipelineParser pipelineParser() {
    return new PipelineParser(
        tokens, shaders, new BindingParser(tokens, buffers, samplers), translator, subgroupSizes);
  }

  private Step repeat() {
    int line = tokens.line();
    int count = tokens.count("a count");
    if (count == 0) {
      throw new ScriptFailure("REPEAT needs a count of at least 1");
    } else if (count > MAX_REPEATS) {
      throw new UnsupportedFeatureException("more than " + MAX_REPEATS + " repeats");
    }
    List<Step> body = new ArrayList<>();
    while (tokens.nextInBlock("REPEAT")) {
      body.add(step(tokens.word("a command")));
    }
    return new Step(line, runner -> Collections.nCopies(count, body).forEach(runner::perform));
  }

  private Step step(String keyword) {
    switch (keyword) {
      case "RUN" -> {
        tokens.accept("TIMED_EXECUTION");
        ComputeJob job = pipelines.use(tokens).job(groups(), groups(), groups());
        return new Step(tokens.line(), runner -> runner.dispatch(job));
      }
      case "COPY" -> {
        ScriptBuffer from = buffers.use(tokens);
        tokens.expect("TO");
        ScriptBuffer to = buffers.use(tokens);
        to.sizeLike(from);
        to.requireSameTypeAndSize(from);
        return new Step(tokens.line(), runner -> to.memory().view().put(from.memory().bytes()));
      }
      case "EXPECT" -> {
        ScriptBuffer buffer = buffers.use(tokens);
        Runnable check =
            tokens.accept("IDX")
                ? ValueExpectations.parse(tokens, buffer)
                : BufferExpectations.parse(tokens, buffer, buffers);
        return new Step(tokens.line(), runner -> check.run());
      }
      default -> throw new ScriptFailure("there is no command '" + keyword + "' here");
    }
  }

  private int groups() {
    int count = tokens.count("a workgroup count");
    if (count > MAX_GROUPS) {
      throw new UnsupportedFeatureException(
          "more than " + MAX_GROUPS + " workgroups in one dimension");
    }
    return count;
  }
}
