import com.sun.management.ThreadMXBean;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.generated.spirv.AddressingModel;
import dev.wavesmith.generated.spirv.BuiltIn;
import dev.wavesmith.generated.spirv.Capability;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.ExecutionMode;
import dev.wavesmith.generated.spirv.ExecutionModel;
import dev.wavesmith.generated.spirv.MemoryModel;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Compiles made-up shaders at 1, 10 and 100 times a usual size. Arguments: TARGET [SHAPE]. The last line is JSON: for each
 * shape, the time for a unit of size at 100 times over that at 10 times, and the time and memory of the largest.
 */
class Scaling {
  private static final int[] FACTORS = {1, 10, 100};
  private static final long WARM_UP_NANOS = 1_500_000_000L;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  record Shape(String name, int usualSize, ObjIntConsumer<Module> body) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("straight code", 300, Scaling::straight),
          new Shape("nested ifs", 10, (module, depth) -> nest(module, depth, false)),
          new Shape("nested loops", 10, (module, depth) -> nest(module, depth, true)),
          new Shape("many ifs", 50, Scaling::ifs),
          new Shape("many loops", 20, Scaling::loops),
          new Shape("many exits", 50, Scaling::exits),
          new Shape("live values", 100, (module, count) -> liveValues(module, count, false)),
          new Shape("live across ifs", 30, (module, count) -> liveValues(module, count, true)));

  public static void main(String[] args) {
    List<String> results = new ArrayList<>();
    for (Shape shape : SHAPES) {
      if (args.length < 2 || shape.name().equals(args[1])) {
        results.add(measure(args[0], shape));
      }
    }
    System.out.println("{" + String.join(", ", results) + "}");
  }

  private static String measure(String target, Shape shape) {
    ShaderCompiler compiler = ShaderCompiler.forTarget(target);
    double[] millis = new double[FACTORS.length];
    double[] megabytes = new double[FACTORS.length];
    for (int i = 0; i < FACTORS.length; i++) {
      Module module = new Module();
      shape.body().accept(module, shape.usualSize() * FACTORS[i]);
      byte[] spirv = module.finish();
      // Storage only grows, so what a larger shader allocates the first time is what it needs more.
      megabytes[i] = -allocatedMegabytes();
      millis[i] = time(compiler, spirv);
      megabytes[i] += allocatedMegabytes();
      for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
        millis[i] = Math.min(millis[i], time(compiler, spirv));
      }
    }
    System.out.printf(
        "%-16s %6d to %6d: %8.2f %8.2f %8.2f ms, %5.0f MB%n",
        shape.name(), shape.usualSize(), 100 * shape.usualSize(), millis[0], millis[1], millis[2], megabytes[2]);
    return "\"%s\": {\"time\": %.2f, \"milliseconds\": %.0f, \"megabytes\": %.0f}"
        .formatted(shape.name(), millis[2] / millis[1] / 10, millis[2], megabytes[2]);
  }

  private static double time(ShaderCompiler compiler, byte[] spirv) {
    long start = THREADS.getCurrentThreadCpuTime();
    compiler.compile(spirv).elf();
    return (THREADS.getCurrentThreadCpuTime() - start) / 1e6;
  }

  private static double allocatedMegabytes() {
    return THREADS.getCurrentThreadAllocatedBytes() / 1e6;
  }

  private static void straight(Module module, int steps) {
    for (int step = 0; step < steps; step++) {
      module.work(step);
    }
  }

  private static void nest(Module module, int depth, boolean loops) {
    List<Runnable> closers = new ArrayList<>();
    for (int level = 0; level < depth; level++) {
      closers.add(loops ? module.beginLoop(level) : module.beginIf(level));
      module.work(level);
    }
    for (int level = depth - 1; level >= 0; level--) {
      closers.get(level).run();
      module.work(level + depth);
    }
  }

  private static void ifs(Module module, int count) {
    for (int i = 0; i < count; i++) {
      Runnable close = module.beginIf(i);
      module.work(i);
      close.run();
    }
  }

  private static void loops(Module module, int count) {
    for (int i = 0; i < count; i++) {
      Runnable close = module.beginLoop(i);
      module.work(i);
      close.run();
    }
  }

  private static void exits(Module module, int count) {
    Runnable close = module.beginLoop(0);
    for (int i = 0; i < count; i++) {
      module.work(i);
      module.breakIf(i);
    }
    close.run();
  }

  private static void liveValues(Module module, int count, boolean branches) {
    int[] values = IntStream.range(0, count).map(module::work).toArray();
    for (int i = count - 1; i >= 0; i--) {
      Runnable close = branches ? module.beginIf(i) : () -> {};
      module.store(i, module.mix(values[i]));
      close.run();
    }
  }

  /** A compute shader with one buffer and one running value, which every step of work changes. */
  static final class Module {
    private static final int MAIN = 1;
    private static final int LANE = 2;
    private static final int BUFFER = 3;

    private final List<Integer> declarations = new ArrayList<>();
    private final List<Integer> code = new ArrayList<>();
    private final Map<Integer, Integer> constants = new LinkedHashMap<>();
    private int bound = BUFFER + 1;
    private final int nothing = declare(Op.OpTypeVoid);
    private final int truth = declare(Op.OpTypeBool);
    private final int word = declare(Op.OpTypeInt, 32, 0);
    private final int array = declare(Op.OpTypeRuntimeArray, word);
    private final int block = declare(Op.OpTypeStruct, array);
    private final int element = declare(Op.OpTypePointer, StorageClass.StorageBuffer, word);
    private final int lane;
    private final int running;
    private int loopEnd;

    Module() {
      put(declarations, Op.OpVariable, declare(Op.OpTypePointer, StorageClass.Input, word), LANE, StorageClass.Input);
      put(declarations, Op.OpVariable, declare(Op.OpTypePointer, StorageClass.StorageBuffer, block), BUFFER, StorageClass.StorageBuffer);
      put(code, Op.OpFunction, nothing, MAIN, 0, declare(Op.OpTypeFunction, nothing));
      put(code, Op.OpLabel, bound++);
      running = value(Op.OpVariable, declare(Op.OpTypePointer, StorageClass.Function, word), StorageClass.Function);
      lane = value(Op.OpLoad, word, LANE);
      put(code, Op.OpStore, running, lane);
    }

    private static void put(List<Integer> words, int opcode, int... operands) {
      words.add((operands.length + 1) << 16 | opcode);
      IntStream.of(operands).forEach(words::add);
    }

    private int declare(int opcode, int... operands) {
      put(declarations, opcode, IntStream.concat(IntStream.of(bound), IntStream.of(operands)).toArray());
      return bound++;
    }

    private int value(int opcode, int type, int... operands) {
      put(code, opcode, IntStream.concat(IntStream.of(type, bound), IntStream.of(operands)).toArray());
      return bound++;
    }

    private int constant(int number) {
      return constants.computeIfAbsent(
          number,
          unused -> {
            put(declarations, Op.OpConstant, word, bound, number);
            return bound++;
          });
    }

    private int place(int index) {
      return value(Op.OpAccessChain, element, BUFFER, constant(0), value(Op.OpIAdd, word, lane, constant(64 * index)));
    }

    void store(int index, int stored) {
      put(code, Op.OpStore, place(index), stored);
    }

    /** Multiplies the running value by another, adds 1, and gives the result. */
    int mix(int other) {
      int mixed = value(Op.OpIAdd, word, value(Op.OpIMul, word, value(Op.OpLoad, word, running), other), constant(1));
      put(code, Op.OpStore, running, mixed);
      return mixed;
    }

    int work(int index) {
      int mixed = mix(value(Op.OpLoad, word, place(index)));
      store(index + 1, value(Op.OpBitwiseXor, word, mixed, lane));
      return mixed;
    }

    private int isBelow(int index) {
      return value(Op.OpULessThan, truth, value(Op.OpLoad, word, running), constant(1000 + index));
    }

    Runnable beginIf(int index) {
      int condition = isBelow(index);
      int then = bound++;
      int end = bound++;
      put(code, Op.OpSelectionMerge, end, 0);
      put(code, Op.OpBranchConditional, condition, then, end);
      put(code, Op.OpLabel, then);
      return () -> goOnAt(end);
    }

    Runnable beginLoop(int index) {
      int top = bound++;
      int test = bound++;
      int next = bound++;
      int end = bound++;
      goOnAt(top);
      put(code, Op.OpLoopMerge, end, next, 0);
      goOnAt(test);
      loopEnd = end;
      breakIf(index);
      return () -> {
        goOnAt(next);
        put(code, Op.OpBranch, top);
        put(code, Op.OpLabel, end);
      };
    }

    void breakIf(int index) {
      put(code, Op.OpBranchConditional, isBelow(index), loopEnd, bound);
      put(code, Op.OpLabel, bound++);
    }

    private void goOnAt(int label) {
      put(code, Op.OpBranch, label);
      put(code, Op.OpLabel, label);
    }

    byte[] finish() {
      store(0, value(Op.OpLoad, word, running));
      put(code, Op.OpReturn);
      put(code, Op.OpFunctionEnd);
      List<Integer> words = new ArrayList<>(List.of(0x07230203, 0x10300, 0, bound, 0));
      put(words, Op.OpCapability, Capability.Shader);
      put(words, Op.OpMemoryModel, AddressingModel.Logical, MemoryModel.GLSL450);
      put(words, Op.OpEntryPoint, ExecutionModel.GLCompute, MAIN, 'm', LANE);
      put(words, Op.OpExecutionMode, MAIN, ExecutionMode.LocalSize, 64, 1, 1);
      put(words, Op.OpDecorate, LANE, Decoration.BuiltIn, BuiltIn.LocalInvocationIndex);
      put(words, Op.OpDecorate, array, Decoration.ArrayStride, 4);
      put(words, Op.OpDecorate, block, Decoration.Block);
      put(words, Op.OpMemberDecorate, block, 0, Decoration.Offset, 0);
      put(words, Op.OpDecorate, BUFFER, Decoration.DescriptorSet, 0);
      put(words, Op.OpDecorate, BUFFER, Decoration.Binding, 0);
      words.addAll(declarations);
      words.addAll(code);
      ByteBuffer bytes = ByteBuffer.allocate(words.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      words.forEach(bytes::putInt);
      return bytes.array();
    }
  }
}
