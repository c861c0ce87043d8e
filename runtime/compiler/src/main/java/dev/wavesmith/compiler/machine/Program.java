package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import dev.wavesmith.generated.machine.Parameters;
import dev.wavesmith.generated.machine.Target;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The machine code of a kernel, with its virtual registers, constants and blocks.
 *
 * <p>Blocks have two kinds of edge. The linear ones are what the wave does, and follow from the
 * branches; scalar and whole-wave registers live along them. The logical ones are what one lane
 * does, and vector registers live along those, since a lane that is off keeps its values.
 */
public final class Program {
  // Register files.
  public static final int SCALAR = 0;
  public static final int VECTOR = 1;

  /** Vector registers that are written in all lanes, and so share no register with the others. */
  public static final int WHOLE_WAVE = 2;

  // How freely a memory instruction may move among the others.
  public static final int ORDERED = 0;
  public static final int PLAIN_LOAD = 1;

  /** It touches no memory that can change. */
  public static final int UNORDERED = 2;

  public final Hardware hardware;
  public final Parameters parameters;
  public final Occupancy occupancy;
  public final Latencies latencies;
  public final int maskDwords;
  public final int exec;
  public final int scc;

  /** That of a {@link DualFormat}. */
  public final int dualOpcode;

  /** Null unless the target issues pairs. */
  public final @Nullable DualFormat pairs;

  private InstructionList code;
  private InstructionList spare;

  // By register number; physical registers have entries too.
  private final IntList files = new IntList();
  private final IntList variables = new IntList();
  private final IntList fixedAt = new IntList();

  private long[] constants = new long[256];
  private int constantCount;
  private int labelCount;

  /** By position in the code as it is selected. */
  private final IntList memoryOrders = new IntList();

  /** Pairs of labels. */
  private final IntList logicalEdges = new IntList();

  public Program(Target target) {
    hardware = target.hardware();
    parameters = target.parameters();
    occupancy = new Occupancy(target);
    latencies = new Latencies(hardware);
    maskDwords = hardware.waveSize() / 32;
    exec = Operand.register(hardware.register("exec"), maskDwords);
    scc = Operand.register(hardware.register("scc"), 1);
    dualOpcode = hardware.instructions().size();
    InstructionInfo[] infos = hardware.instructions().toArray(new InstructionInfo[dualOpcode + 1]);
    infos[dualOpcode] = DualFormat.INFO;
    code = new InstructionList(infos);
    spare = new InstructionList(infos);
    for (int register = 0; register < Operand.FIRST_VIRTUAL; register++) {
      files.add(register < Operand.FIRST_VGPR ? SCALAR : VECTOR);
      variables.add(Operand.register(register, 1));
      fixedAt.add(register);
    }
    pairs = DualFormat.exists(hardware) ? new DualFormat(this) : null;
  }

  public void clear() {
    code.truncate(0);
    files.truncate(Operand.FIRST_VIRTUAL);
    variables.truncate(Operand.FIRST_VIRTUAL);
    fixedAt.truncate(Operand.FIRST_VIRTUAL);
    constantCount = 0;
    labelCount = 0;
    memoryOrders.clear();
    logicalEdges.clear();
  }

  /** The instructions; new ones are emitted at its end. */
  public InstructionList code() {
    return code;
  }

  /** Empties {@link #code}, and returns what it held, which stays valid until the next call. */
  public InstructionList takeCode() {
    InstructionList taken = code;
    code = spare;
    spare = taken;
    code.truncate(0);
    return taken;
  }

  /** New consecutive virtual registers. */
  public int newVariable(int file, int dwords) {
    int variable = Operand.register(requireIndex(files.size() + dwords) - dwords, dwords);
    for (int i = 0; i < dwords; i++) {
      files.add(file);
      variables.add(variable);
      fixedAt.add(-1);
    }
    return variable;
  }

  /** A variable that must get these physical registers. */
  public int newFixedVariable(int physical, int dwords) {
    int variable = newVariable(files.get(physical), dwords);
    for (int i = 0; i < dwords; i++) {
      fixedAt.set(Operand.index(variable) + i, physical + i);
    }
    return variable;
  }

  private static int requireIndex(int index) {
    if (index > Operand.MAX_INDEX) {
      throw new LimitException(
          "the shader needs more than " + Operand.MAX_INDEX + " machine values");
    }
    return index;
  }

  /** One more than the highest register number. */
  public int registerCount() {
    return files.size();
  }

  public int file(int register) {
    return files.get(register);
  }

  /** The whole variable that a register is part of. */
  public int variable(int register) {
    return variables.get(register);
  }

  /** The physical register that a register must get, or -1. */
  public int fixedAt(int register) {
    return fixedAt.get(register);
  }

  public boolean isInVgprs(int operand) {
    return Operand.isRegister(operand) && files.get(Operand.index(operand)) != SCALAR;
  }

  /** The multiple at which a run of registers must start. */
  public int alignment(int file, int dwords) {
    int limit = file == SCALAR ? parameters.sgprAlignment() : parameters.vgprAlignment();
    return Math.min(limit, dwords <= 2 ? dwords : Integer.highestOneBit(dwords - 1) << 1);
  }

  public int constant(long bits, int dwords) {
    if (constantCount == constants.length) {
      growConstants();
    }
    constants[constantCount] = bits;
    return Operand.constant(constantCount++, dwords);
  }

  private void growConstants() {
    constants = Arrays.copyOf(constants, 2 * requireIndex(constantCount));
  }

  /** The bits of a constant operand, sign-extended. */
  public long bits(int constant) {
    return constants[Operand.index(constant)];
  }

  /** Gives an order to the instructions that were emitted from a position on. */
  public void setMemoryOrder(int from, int order) {
    while (memoryOrders.size() < code.size()) {
      memoryOrders.add(memoryOrders.size() < from ? ORDERED : order);
    }
  }

  public int memoryOrder(int at) {
    return at < memoryOrders.size() ? memoryOrders.get(at) : ORDERED;
  }

  /** The opcode under which the tables have an instruction; for a pair, that of its first half. */
  public int tableOpcode(InstructionList list, int at) {
    int opcode = list.opcode(at);
    return opcode == dualOpcode ? (int) bits(list.operand(at, DualFormat.OPCODES)) : opcode;
  }

  /** Whether no instruction may move across this one, which is no pseudo-instruction. */
  public boolean isBoundary(InstructionList list, int at) {
    return list.isIn(
            at,
            InstructionClass.FENCE
                | InstructionClass.COUNTER_WAIT
                | InstructionClass.NO_FALL_THROUGH)
        || list.writes(at, exec);
  }

  public int newLabel() {
    return labelCount++;
  }

  public int labelCount() {
    return labelCount;
  }

  public void addLogicalEdge(int fromLabel, int toLabel) {
    logicalEdges.add(fromLabel);
    logicalEdges.add(toLabel);
  }

  /** Pairs of the labels at which an edge starts and ends. */
  public IntList logicalEdges() {
    return logicalEdges;
  }
}
