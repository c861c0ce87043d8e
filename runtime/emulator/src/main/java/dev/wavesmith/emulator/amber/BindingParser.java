package dev.wavesmith.emulator.amber;

import dev.wavesmith.Sampler;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Reads the {@code BIND} commands of pipelines. */
final class BindingParser {
  private static final int WHOLE_SIZE = -1;

  private final Tokens tokens;
  private final Names<ScriptBuffer> buffers;
  private final Names<Sampler> samplers;

  BindingParser(Tokens tokens, Names<ScriptBuffer> buffers, Names<Sampler> samplers) {
    this.tokens = tokens;
    this.buffers = buffers;
    this.samplers = samplers;
  }

  void bind(Consumer<Binding> bound, Consumer<Memory> pushed) {
    String what = tokens.word("BUFFER or SAMPLER");
    switch (what) {
      case "SAMPLER", "SAMPLER_ARRAY" -> {
        List<Resource> elements =
            names(samplers, what, "DESCRIPTOR_SET").stream()
                .<Resource>map(Resource.Sampling::new)
                .toList();
        bound.accept(
            tokens.peek().equals("KERNEL")
                ? argument().holding(DescriptorType.SAMPLER, elements.get(0))
                : new Binding(
                    tokens.countAfter("DESCRIPTOR_SET"),
                    tokens.countAfter("BINDING"),
                    DescriptorType.SAMPLER,
                    elements));
      }
      case "BUFFER", "BUFFER_ARRAY" -> {
        List<ScriptBuffer> elements = names(buffers, what, "AS");
        if (tokens.peek().equals("KERNEL")) {
          bound.accept(argument().holding(elements.get(0), elements.get(0).isImage()));
          return;
        }
        tokens.expect("AS");
        if (what.equals("BUFFER") && tokens.accept("push_constant")) {
          pushed.accept(elements.get(0).memory());
        } else {
          bound.accept(binding(elements));
        }
      }
      default -> throw new ScriptFailure("a compute pipeline cannot bind '" + what + "'");
    }
  }

  /** A kernel's argument, by its number or else by its name. */
  private record Argument(int number, String name) {
    Binding holding(DescriptorType type, Resource resource) {
      return new Binding(Binding.KERNEL_ARGUMENTS, number, type, List.of(resource), name);
    }

    Binding holding(ScriptBuffer buffer, boolean isImage) {
      return isImage
          ? holding(DescriptorType.STORAGE_IMAGE, buffer.image(0))
          : holding(DescriptorType.STORAGE_BUFFER, new Resource.Buffer(buffer.memory()));
    }
  }

  private Argument argument() {
    tokens.expect("KERNEL");
    return tokens.accept("ARG_NAME")
        ? new Argument(0, tokens.word("a name"))
        : new Argument(tokens.countAfter("ARG_NUMBER"), "");
  }

  /** Reads the rest of a {@code SET}, which gives a kernel's argument a value. */
  Binding set() {
    Argument argument = argument();
    tokens.expect("AS");
    Scalar type = DataTypes.scalar(tokens.word("a type"));
    Memory value = new Memory(type.bytes());
    type.write(value, 0, Literals.bits(tokens.word("a value"), type));
    return argument.holding(DescriptorType.UNIFORM_BUFFER, new Resource.Buffer(value));
  }

  private <T> List<T> names(Names<T> names, String what, String until) {
    List<T> found = new ArrayList<>();
    do {
      found.add(names.use(tokens));
    } while (what.endsWith("_ARRAY") && !tokens.peek().equals(until));
    return found;
  }

  private Binding binding(List<ScriptBuffer> bound) {
    String use = tokens.word("a descriptor type");
    DescriptorType type = descriptorType(use);
    if (tokens.peek().equals("KERNEL")) {
      return argument().holding(bound.get(0), use.contains("image"));
    }
    Sampler sampler = Sampler.DEFAULT;
    if (type == DescriptorType.COMBINED_IMAGE_SAMPLER) {
      tokens.expect("SAMPLER");
      sampler = samplers.use(tokens);
    }
    int set = tokens.countAfter("DESCRIPTOR_SET");
    int binding = tokens.countAfter("BINDING");
    List<? extends Resource> elements =
        switch (type) {
          case STORAGE_BUFFER, UNIFORM_BUFFER -> ranges(bound, use.endsWith("_dynamic"));
          case STORAGE_TEXEL_BUFFER, UNIFORM_TEXEL_BUFFER ->
              bound.stream()
                  .map(b -> new Resource.TexelBuffer(b.memory(), b.format(), b.elements()))
                  .toList();
          case COMBINED_IMAGE_SAMPLER -> combined(images(bound), sampler);
          default -> images(bound);
        };
    return new Binding(set, binding, type, List.copyOf(elements));
  }

  private static DescriptorType descriptorType(String use) {
    return switch (use) {
      case "storage", "storage_dynamic" -> DescriptorType.STORAGE_BUFFER;
      case "uniform", "uniform_dynamic" -> DescriptorType.UNIFORM_BUFFER;
      case "storage_texel_buffer",
          "uniform_texel_buffer",
          "storage_image",
          "sampled_image",
          "combined_image_sampler" ->
          DescriptorType.valueOf(use.toUpperCase(Locale.ROOT));
      default ->
          throw new ScriptFailure("a compute pipeline cannot bind a buffer as '" + use + "'");
    };
  }

  private List<Image> images(List<ScriptBuffer> bound) {
    int level = tokens.accept("BASE_MIP_LEVEL") ? tokens.count("a mip level") : 0;
    return bound.stream().map(buffer -> buffer.image(level)).toList();
  }

  private static List<Resource.Combined> combined(List<Image> images, Sampler sampler) {
    return images.stream().map(image -> new Resource.Combined(image, sampler)).toList();
  }

  private List<Resource> ranges(List<ScriptBuffer> bound, boolean dynamic) {
    int count = bound.size();
    int[] dynamicOffsets = dynamic ? numbers("OFFSET", count, 0) : new int[count];
    int[] offsets = numbers("DESCRIPTOR_OFFSET", count, 0);
    int[] ranges = numbers("DESCRIPTOR_RANGE", count, WHOLE_SIZE);
    List<Resource> elements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Memory memory = bound.get(i).memory();
      long offset = (long) dynamicOffsets[i] + offsets[i];
      long range = ranges[i] == WHOLE_SIZE ? memory.size() - offset : ranges[i];
      if (range <= 0 || offset + range > memory.size()) {
        throw new ScriptFailure(
            "the bound range is empty or ends outside '" + bound.get(i).name() + "'");
      }
      elements.add(new Resource.Buffer(memory, (int) offset, (int) range));
    }
    return elements;
  }

  /** After the keyword, if it is there, one number for each element. */
  private int[] numbers(String keyword, int count, int otherwise) {
    int[] numbers = new int[count];
    boolean given = tokens.accept(keyword);
    for (int i = 0; i < count; i++) {
      numbers[i] =
          !given || tokens.accept(Integer.toString(otherwise))
              ? otherwise
              : tokens.count("a number after " + keyword + " for each buffer");
    }
    return numbers;
  }
}
