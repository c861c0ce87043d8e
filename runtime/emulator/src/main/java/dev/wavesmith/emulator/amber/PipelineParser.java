package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Scalar;
import dev.wavesmith.emulator.job.Shader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Reads the body of one {@code PIPELINE} or {@code DERIVE_PIPELINE}. */
final class PipelineParser {
  private final Tokens tokens;
  private final Names<ScriptShader> shaders;
  private final BindingParser bindingParser;
  private final ShaderTranslator translator;
  private final SortedSet<Integer> subgroupSizes;

  private @Nullable ScriptShader source;
  private byte[] spirv = new byte[0];
  private String entryPoint = "main";
  private final Map<Integer, Long> specialization = new HashMap<>();
  private List<String> optimizations = List.of();
  private int subgroupSize = Shader.ANY_SUBGROUP_SIZE;
  private PushConstants pushConstants = PushConstants.NONE;
  private final List<Binding> bindings = new ArrayList<>();

  PipelineParser(
      Tokens tokens,
      Names<ScriptShader> shaders,
      BindingParser bindingParser,
      ShaderTranslator translator,
      SortedSet<Integer> subgroupSizes) {
    this.tokens = tokens;
    this.shaders = shaders;
    this.bindingParser = bindingParser;
    this.translator = translator;
    this.subgroupSizes = subgroupSizes;
  }

  /** As in Amber, a shader that takes the place of the parent's keeps its settings. */
  Pipeline derive(Pipeline parent) {
    source = parent.source();
    spirv = parent.shader().spirv();
    entryPoint = parent.shader().entryPoint();
    specialization.putAll(parent.shader().specialization());
    optimizations = parent.optimizations();
    subgroupSize = parent.shader().subgroupSize();
    pushConstants = parent.pushConstants();
    bindings.addAll(parent.bindings());
    return body();
  }

  Pipeline body() {
    while (tokens.nextInBlock("PIPELINE")) {
      String command = tokens.word("a command");
      switch (command) {
        case "ATTACH" -> attach();
        case "BIND" ->
            bindingParser.bind(this::bind, memory -> pushConstants = new PushConstants(memory));
        case "SUBGROUP" -> subgroup();
        case "SHADER_OPTIMIZATION" -> optimization();
        case "FRAMEBUFFER_SIZE" -> {
          // It sizes attachments, of which a compute pipeline has none.
          tokens.count("a width");
          tokens.count("a height");
        }
        case "SET" -> bind(bindingParser.set());
        case "COMPILE_OPTIONS" -> throw new UnsupportedFeatureException(command + " in a pipeline");
        default -> throw new ScriptFailure("a compute pipeline has no command '" + command + "'");
      }
    }
    Shader shader = new Shader(spirv, entryPoint, specialization, subgroupSize);
    return new Pipeline(attached(), optimizations, shader, pushConstants, List.copyOf(bindings));
  }

  private ScriptShader attached() {
    if (source == null) {
      throw new ScriptFailure("the pipeline has no shader attached");
    }
    return source;
  }

  private void expectAttachedShader() {
    String name = tokens.peek();
    if (!shaders.use(tokens).equals(attached())) {
      throw new ScriptFailure("'" + name + "' is not attached to the pipeline");
    }
  }

  private void attach() {
    source = shaders.use(tokens);
    if (tokens.accept("TYPE")) {
      tokens.expect("compute");
    }
    if (tokens.accept("ENTRY_POINT")) {
      entryPoint = tokens.word("an entry point");
    }
    while (tokens.accept("SPECIALIZE")) {
      int id = tokens.count("the id of a constant");
      tokens.expect("AS");
      Scalar type = DataTypes.scalar(tokens.word("a type"));
      specialization.put(id, Literals.bits(tokens.word("a value"), type));
    }
    translate();
  }

  private void optimization() {
    expectAttachedShader();
    optimizations = new ArrayList<>();
    while (tokens.nextInBlock("SHADER_OPTIMIZATION")) {
      while (tokens.hasWord()) {
        optimizations.add(tokens.word("a flag"));
      }
    }
    translate();
  }

  private void translate() {
    spirv = attached().spirv(entryPoint);
    if (!optimizations.isEmpty()) {
      spirv = translator.optimize(spirv, optimizations);
    }
  }

  private void bind(Binding binding) {
    bindings.removeIf(
        old ->
            old.set() == binding.set()
                && old.binding() == binding.binding()
                && old.name().equals(binding.name()));
    bindings.add(binding);
  }

  private void subgroup() {
    expectAttachedShader();
    while (tokens.nextInBlock("SUBGROUP")) {
      if (tokens.accept("REQUIRED_SIZE")) {
        subgroupSize =
            tokens.accept("MIN")
                ? subgroupSizes.first()
                : tokens.accept("MAX") ? subgroupSizes.last() : tokens.count("a subgroup size");
        if (!subgroupSizes.contains(subgroupSize)) {
          throw new UnsupportedFeatureException("subgroup size " + subgroupSize);
        }
      } else if (tokens.accept("FULLY_POPULATED") || tokens.accept("VARYING_SIZE")) {
        // Either setting holds on a device that fills one subgroup of a fixed size after another.
        tokens.onOrOff();
      } else {
        throw tokens.expected("REQUIRED_SIZE, FULLY_POPULATED or VARYING_SIZE");
      }
    }
  }
}
