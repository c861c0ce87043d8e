package dev.wavesmith.conformance.random;

import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every random program declares, and the seeded inputs that go with it. */
final class Interface {
  static final List<String> COUNTER_OPERATIONS = List.of("Add", "Min", "Max", "And", "Or", "Xor");
  static final String STORE_RESULT = "results[gid] = hash;";
  static final int INPUT_WORDS = 1024;

  private static final int COUNTERS = 2 * COUNTER_OPERATIONS.size();
  private static final int OWN_ELEMENTS = 3;
  private static final int INPUTS = 5;
  private static final List<String> OUTPUTS =
      List.of("results", "counters", "atomicOwn", "own0", "own1", "own2", "canvas", "tallies");
  private static final List<List<Integer>> SIZES =
      List.of(
          List.of(1, 1, 1),
          List.of(5, 1, 1),
          List.of(31, 1, 1),
          List.of(32, 1, 1),
          List.of(32, 1, 1),
          List.of(33, 1, 1),
          List.of(50, 1, 1),
          List.of(64, 1, 1),
          List.of(8, 4, 1),
          List.of(7, 3, 2),
          List.of(3, 23, 1));

  private final Subgroups subgroups;
  private final List<Integer> size;
  private final int groupsX;
  private final int groupsY;
  private final List<Type> ownTypes;
  private final List<Type> boardTypes;
  private final long inputSeed;
  private final Optional<Images> images;

  Interface(Dice dice, Code code, Expressions expressions, Subgroups subgroups) {
    this.subgroups = subgroups;
    size =
        subgroups == Subgroups.FEW_LANES
            ? List.of(subgroups.lanes - (dice.percent(70) ? 0 : dice.below(4)), 1, 1)
            : dice.of(SIZES);
    groupsX = dice.between(1, 2);
    groupsY = dice.percent(15) ? 2 : 1;
    Supplier<Type> stored =
        () -> expressions.scalarType().withLength(dice.percent(25) ? dice.between(2, 4) : 1);
    ownTypes = List.of(Type.UINT, stored.get(), stored.get());
    boardTypes = dice.percent(30) ? List.of(stored.get(), stored.get()) : List.of();
    inputSeed = dice.below(Integer.MAX_VALUE);
    images =
        dice.percent(25)
            ? Optional.of(new Images(dice, code, expressions, invocations() * groupsX * groupsY))
            : Optional.empty();
  }

  Optional<Images> images() {
    return images;
  }

  private int invocations() {
    return size.get(0) * size.get(1) * size.get(2);
  }

  /** Arrays in shared memory with an element for each invocation. Most programs have none. */
  List<Variable> boards() {
    return IntStream.range(0, boardTypes.size())
        .mapToObj(
            i ->
                Variable.mutable("board" + i + "[#]", boardTypes.get(i), Spread.DIVERGENT)
                    .array(invocations()))
        .toList();
  }

  void declare(Code code) {
    code.line("#version 450");
    for (String extension :
        List.of(
            "shader_explicit_arithmetic_types",
            "control_flow_attributes",
            "integer_dot_product",
            "nonuniform_qualifier")) {
      code.line("#extension GL_EXT_" + extension + " : require");
    }
    if (subgroups != Subgroups.NONE) {
      Stream.of("arithmetic", "ballot", "clustered", "shuffle", "vote")
          .forEach(kind -> code.line("#extension GL_KHR_shader_subgroup_" + kind + " : require"));
      Stream.of("int8", "int16", "int64", "float16")
          .forEach(
              type ->
                  code.line(
                      "#extension GL_EXT_shader_subgroup_extended_types_" + type + " : require"));
    }
    code.line(
        "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;"
            .formatted(size.toArray()));
    code.declare(
        "layout(push_constant) uniform Push { uint p0; int p1; uint64_t p2; uint words[4]; int16_t p3; uint8_t p4; } push;",
        uniform("push.p0", Type.UINT),
        uniform("push.p1", Type.INT),
        uniform("push.p2", new Type(64, false, 1)),
        uniform("push.p3", new Type(16, true, 1)),
        uniform("push.p4", new Type(8, false, 1)),
        uniform("push.words[1]", Type.UINT),
        uniform("gl_WorkGroupID.x", Type.UINT));
    code.declare(
        "layout(binding = 0) uniform Table { uvec4 table[16]; };",
        uniform("table[#]", Type.UINT.withLength(4)).array(16));
    input(code, 1, "src", Type.UINT);
    input(code, 2, "srcBytes", new Type(8, true, 1));
    input(code, 3, "srcShorts", new Type(16, false, 1));
    input(code, 4, "srcLongs", new Type(64, true, 1));
    code.line("layout(binding = 5) buffer Results { uint results[]; };");
    code.line(
        "layout(binding = 6) buffer Counters { uint globalUnsigned[%1$d]; int globalSigned[%1$d]; };"
            .formatted(COUNTERS));
    code.line("layout(binding = 7) buffer AtomicOwn { uint atomicOwn[]; };");
    for (int i = 0; i < ownTypes.size(); i++) {
      code.declare(
          "layout(binding = %d) buffer Own%2$d { %3$s own%2$d[]; };"
              .formatted(8 + i, i, ownTypes.get(i)),
          Variable.mutable(
                  "own%d[gid * %du + #]".formatted(i, OWN_ELEMENTS),
                  ownTypes.get(i),
                  Spread.DIVERGENT)
              .array(OWN_ELEMENTS));
    }
    code.declare(
        "uint lid, gid, hash;",
        divergent("lid"),
        divergent("gid"),
        divergent("gl_LocalInvocationID.y"),
        divergent("gl_GlobalInvocationID.x"),
        divergent("src[gid]"),
        divergent("src[gid + 300u]"));
    images.ifPresent(Images::declare);
    // Vulkan leaves the sign of a zero open.
    code.line(
        "uint bitsOf(float16_t x) { uint b = float16BitsToUint16(x); return b == 0x8000u ? 0u : b; }");
    code.line(
        "uint bitsOf(float x) { uint b = floatBitsToUint(x); return b << 1 == 0u ? 0u : b; }");
    code.line(
        "uint bitsOf(double x) { uvec2 b = unpackDouble2x32(x); return (b.x | b.y << 1) == 0u ? 0u : b.x * 3u + b.y; }");
    if (!boardTypes.isEmpty()) {
      boards()
          .forEach(
              board ->
                  code.line("shared " + board.type() + " " + board.at("" + invocations()) + ";"));
      code.line(
          "shared uint sharedOwn[%d], sharedUnsigned[%2$d]; shared int sharedSigned[%2$d];"
              .formatted(invocations(), COUNTERS));
    }
  }

  private static void input(Code code, int binding, String name, Type type) {
    code.declare(
        "layout(binding = %1$d) readonly buffer Input%1$d { %2$s %3$s[]; };"
            .formatted(binding, type, name),
        uniform(name + "[#]", type).array(INPUT_WORDS / 4));
  }

  private static Variable uniform(String access, Type type) {
    return Variable.constant(access, type, Spread.UNIFORM);
  }

  private static Variable divergent(String access) {
    return Variable.constant(access, Type.UINT, Spread.DIVERGENT);
  }

  void prologue(Code code) {
    code.line("lid = gl_LocalInvocationIndex; hash = 1u;" + Shrinker.KEEP);
    code.line(
        "gid = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * "
            + invocations()
            + "u + lid;"
            + Shrinker.KEEP);
    if (!boardTypes.isEmpty()) {
      code.line(
          "for (uint i = lid; i < %du; i += %du) { sharedUnsigned[i] = src[i]; sharedSigned[i] = int(src[i]); }"
                  .formatted(COUNTERS, invocations())
              + Shrinker.KEEP);
      code.line("sharedOwn[lid] = src[lid]; barrier();" + Shrinker.KEEP);
    }
  }

  void epilogue(Code code) {
    if (!boardTypes.isEmpty()) {
      code.line(
          "barrier(); hash += sharedOwn[lid] + sharedUnsigned[lid %% %1$du] * 3u + uint(sharedSigned[lid %% %1$du]);"
              .formatted(COUNTERS));
    }
    code.line(STORE_RESULT);
  }

  /** A dispatch with buffers of its own, which always start with the same contents. */
  ComputeJob job(byte[] spirv) {
    Dice dice = new Dice(inputSeed);
    Memory input = dice.words(INPUT_WORDS);
    List<Binding> bindings = new ArrayList<>();
    bindings.add(
        new Binding(0, 0, DescriptorType.UNIFORM_BUFFER, List.of(new Resource.Buffer(input))));
    for (int binding = 1; binding < INPUTS; binding++) {
      bindings.add(Binding.storage(binding, input));
    }
    int all = invocations() * groupsX * groupsY;
    List<Integer> sizes = new ArrayList<>(List.of(all, 2 * COUNTERS, all));
    ownTypes.forEach(type -> sizes.add(all * OWN_ELEMENTS * type.bits() / 8));
    sizes.forEach(count -> bindings.add(Binding.storage(bindings.size(), dice.words(count))));
    images.ifPresent(some -> bindings.addAll(some.bindings(dice)));
    return new ComputeJob(
        new Shader(spirv), new PushConstants(dice.words(10)), bindings, groupsX, groupsY, 1);
  }

  /** The name of the buffer at a position of {@link ComputeJob#memories}. */
  static String memoryName(int index) {
    return index == 0 ? "src" : index <= OUTPUTS.size() ? OUTPUTS.get(index - 1) : "a texture";
  }
}
