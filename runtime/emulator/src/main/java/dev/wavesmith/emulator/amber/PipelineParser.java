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
  private final SortedSet<Integer> subgroupSizes;

  private @Nullable Shader shader;
  private PushConstants pushConstants = PushConstants.NONE;
  private final List<Binding> bindings = new ArrayList<>();

  PipelineParser(
      Tokens tokens,
      Names<ScriptShader> shaders,
      BindingParser bindingParser,
      SortedSet<Integer> subgroupSizes) {
    this.tokens = tokens;
    this.shaders = shaders;
    this.bindingParser = bindingParser;
    this.subgroupSizes = subgroupSizes;
  }

  Pipeline derive(Pipeline parent) {
    shader = parent.shader();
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
        case "SHADER_OPTIMIZATION", "COMPILE_OPTIONS", "SET", "FRAMEBUFFER_SIZE" ->
            throw new UnsupportedFeatureException(command + " in a pipeline");
        default -> throw new ScriptFailure("a compute pipeline has no command '" + command + "'");
      }
    }
    return new Pipeline(attached(), pushConstants, List.copyOf(bindings));
  }

  private Shader attached() {
    if (shader == null) {
      throw new ScriptFailure("the pipeline has no shader attached");
    }
    return shader;
  }

  private void attach() {
    ScriptShader source = shaders.use(tokens);
    if (tokens.accept("TYPE")) {
      tokens.expect("compute");
    }
    String entryPoint = tokens.accept("ENTRY_POINT") ? tokens.word("an entry point") : "main";
    Map<Integer, Long> specialization = new HashMap<>();
    while (tokens.accept("SPECIALIZE")) {
      int id = tokens.count("the id of a constant");
      tokens.expect("AS");
      Scalar type = DataTypes.scalar(tokens.word("a type"));
      specialization.put(id, Literals.bits(tokens.word("a value"), type));
    }
    shader =
        new Shader(source.spirv(entryPoint), entryPoint, specialization, Shader.ANY_SUBGROUP_SIZE);
  }

  private void bind(Binding binding) {
    bindings.removeIf(old -> old.set() == binding.set() && old.binding() == binding.binding());
    bindings.add(binding);
  }

  private void subgroup() {
    shaders.use(tokens);
    Shader old = attached();
    int size = old.subgroupSize();
    while (tokens.nextInBlock("SUBGROUP")) {
      if (tokens.accept("REQUIRED_SIZE")) {
        size =
            tokens.accept("MIN")
                ? subgroupSizes.first()
                : tokens.accept("MAX") ? subgroupSizes.last() : tokens.count("a subgroup size");
        if (!subgroupSizes.contains(size)) {
          throw new UnsupportedFeatureException("subgroup size " + size);
        }
      } else if (tokens.accept("FULLY_POPULATED") || tokens.accept("VARYING_SIZE")) {
        // Either setting holds on a device that fills one subgroup of a fixed size after another.
        tokens.onOrOff();
      } else {
        throw tokens.expected("REQUIRED_SIZE, FULLY_POPULATED or VARYING_SIZE");
      }
    }
    shader = new Shader(old.spirv(), old.entryPoint(), old.specialization(), size);
  }
}
