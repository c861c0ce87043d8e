package dev.wavesmith.conformance.llama;

import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Shader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One module with seeded inputs, set up to take its main path without a data race. */
final class Workload {
  /** Relative errors that a chain of operations may gather, by the least precise among them. */
  static final double SINGLE_PRECISION = 2e-5;

  static final double TRIGONOMETRY = 1e-3;
  static final double HALF_OPERANDS = 3e-3;
  static final double HALF_ARITHMETIC = 3e-2;

  private static final int MOST_BINDINGS = 12;
  private static final int ADDRESSED = -1;
  private static final byte UNWRITTEN = 0x5a;

  private final String module;
  private final String variant;
  private final Random random;
  private final Map<Integer, Tensor> tensors = new TreeMap<>();
  private final Map<Integer, Output> outputs = new TreeMap<>();
  private final Map<Integer, Long> specialization = new HashMap<>();
  private final Memory pushed = new Memory(256);
  private final ByteBuffer pushCursor = pushed.view();
  private List<Integer> groups = List.of(1, 1, 1);
  private double tolerance = SINGLE_PRECISION;
  private boolean needsSubgroupsOf32;
  private Optional<Supplier<Tensor>> expected = Optional.empty();
  private int expectedBinding;

  Workload(String module, String variant) {
    this.module = module;
    this.variant = variant;
    this.random = new Random(toString().hashCode());
  }

  String module() {
    return module;
  }

  boolean is(String pattern) {
    return Pattern.compile(pattern).matcher(module).find();
  }

  /** A format that the module's name lists; the last one stands for any beyond it. */
  Format format(int position) {
    List<Format> formats = Format.namedIn(module);
    return formats.get(Math.min(position, formats.size() - 1));
  }

  Tensor input(int binding, Format format, int count) {
    return input(binding, format, count, -2, 2);
  }

  Tensor input(int binding, Format format, int count, double least, double most) {
    Tensor tensor = Tensor.of(format, count);
    if (format.isQuantised()) {
      format.randomizeBlocks(tensor.memory(), random);
    } else {
      tensor.fill(i -> least + (most - least) * random.nextDouble());
    }
    tensors.put(binding, tensor);
    return tensor;
  }

  Tensor indices(int binding, int count, IntUnaryOperator value) {
    return input(binding, Format.I32, count).fill(value::applyAsInt);
  }

  /** A tensor that the shader must write all over. */
  void output(int binding, Format format, int count) {
    output(binding, format, count, 1);
  }

  void output(int binding, Format format, int count, double shareWritten) {
    Tensor tensor = Tensor.of(format, count);
    Arrays.fill(tensor.memory().bytes(), UNWRITTEN);
    tensors.put(binding, tensor);
    outputs.put(binding, new Output(tensor, shareWritten));
  }

  /** An output whose device address is the first push constant. */
  void addressedOutput(Format format, int count) {
    output(ADDRESSED, format, count);
  }

  void updated(int binding, int count, double least, double most) {
    updated(binding, count, least, most, 1);
  }

  void updated(int binding, int count, double least, double most, double shareChanged) {
    outputs.put(binding, new Output(input(binding, Format.F32, count, least, most), shareChanged));
  }

  /** Appends integers, doubles as floats, and the members of lists. */
  void push(Object... values) {
    for (Object value : values) {
      if (value instanceof List<?> list) {
        push(list.toArray());
      } else if (value instanceof Double real) {
        pushCursor.putFloat(real.floatValue());
      } else {
        pushCursor.putInt((Integer) value);
      }
    }
  }

  void specialize(Map<Integer, Integer> constants) {
    constants.forEach((id, value) -> specialization.put(id, (long) value));
  }

  void groups(int x, int y, int z) {
    groups = List.of(x, y, z);
  }

  void tolerate(double relativeError) {
    tolerance = relativeError;
  }

  /** The module's constants say that a subgroup has 32 lanes, which lavapipe's do not. */
  void needsSubgroupsOf32(boolean needs) {
    needsSubgroupsOf32 = needs;
  }

  boolean runsOnLavapipe() {
    return !needsSubgroupsOf32;
  }

  /** States an output's elements in plain Java. */
  void expect(int binding, IntToDoubleFunction element) {
    Tensor output = tensors.get(binding);
    expected =
        Optional.of(
            () -> new Tensor(output.format(), new Memory(output.memory().size())).fill(element));
    expectedBinding = binding;
  }

  boolean hasPlainReference() {
    return expected.isPresent();
  }

  /** Runs on copies of the tensors, and gives them by binding. */
  Map<Integer, Memory> runOn(ComputeDevice device, byte[] spirv) {
    Map<Integer, Memory> copies = new TreeMap<>();
    tensors.forEach(
        (binding, tensor) -> copies.put(binding, new Memory(tensor.memory().bytes().clone())));
    List<Binding> bindings =
        IntStream.range(0, MOST_BINDINGS)
            .mapToObj(
                binding -> Binding.storage(binding, copies.getOrDefault(binding, new Memory(16))))
            .toList();
    PushConstants constants =
        new PushConstants(
            pushed, copies.containsKey(ADDRESSED) ? Map.of(0, copies.get(ADDRESSED)) : Map.of());
    Shader shader = new Shader(spirv, "main", specialization, Shader.ANY_SUBGROUP_SIZE);
    device.run(
        new ComputeJob(shader, constants, bindings, groups.get(0), groups.get(1), groups.get(2)));
    return copies;
  }

  /** Fails unless the run wrote its outputs with numbers, and left its inputs alone. */
  void checkRan(Map<Integer, Memory> results) {
    if (outputs.isEmpty()) {
      throw new AssertionError("there are no outputs");
    }
    tensors.forEach(
        (binding, tensor) -> {
          if (outputs.containsKey(binding)) {
            outputs.get(binding).checkWritten("binding " + binding, results.get(binding));
          } else if (!Arrays.equals(tensor.memory().bytes(), results.get(binding).bytes())) {
            throw new AssertionError("input " + binding + " was changed");
          }
        });
  }

  void checkSame(Map<Integer, Memory> results, Map<Integer, Memory> reference) {
    outputs.forEach(
        (binding, output) ->
            output.checkClose(
                "binding " + binding, results.get(binding), reference.get(binding), tolerance));
  }

  void checkPlainReference(Map<Integer, Memory> results) {
    outputs
        .get(expectedBinding)
        .checkClose(
            "against Java, binding " + expectedBinding,
            results.get(expectedBinding),
            expected.orElseThrow().get().memory(),
            tolerance);
  }

  @Override
  public String toString() {
    return variant.isEmpty() ? module : module + " (" + variant + ")";
  }
}
