package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Emitter;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends instructions to a program. This is the one place that makes operands legal: it copies an
 * input to the register file that its operand takes, and keeps within the limits on literals and
 * scalar sources.
 */
public final class MachineEmitter implements Emitter {
  private static final int MAX_OPERANDS = 16;
  private static final int REMEMBERED_COPIES = 16;
  private static final int NO_POSITION = -1;

  /** Stands for a register file where an input needs no copy. */
  private static final int IN_PLACE = -1;

  private final Program program;
  private final List<InstructionInfo> infos;
  private final InlineConstants inline;
  private final int[] operands = new int[MAX_OPERANDS];
  private final int[] fewInputs = new int[3];
  private final int[] pair = new int[2];
  private int origin;
  private @Nullable BitSet usedOrigins;
  private int vectorFile = Program.VECTOR;
  private int lastSccWriter = NO_POSITION;

  // The scalar sources and the literal of the instruction being emitted.
  private final int[] scalarSources = new int[MAX_OPERANDS];
  private int scalarSourceCount;
  private int scalarSourcesLeft;
  private int literal;

  // Recent copies of a constant or a register into another file, which the next users can share.
  private final long[] copyKeys = new long[REMEMBERED_COPIES];
  private final int[] copies = new int[REMEMBERED_COPIES];
  private int copyCount;
  private int lastTuple;
  private int[] lastParts = {};

  /** For each register that a tuple has filled, what it was filled with. */
  private int[] tupleSources = new int[2 * Operand.FIRST_VIRTUAL];

  public MachineEmitter(Program program) {
    this.program = program;
    infos = program.hardware.instructions();
    inline = new InlineConstants(program.hardware);
  }

  /** Starts on an empty program. */
  public void reset() {
    Arrays.fill(
        tupleSources, 0, Math.min(tupleSources.length, program.registerCount()), Operand.OFF);
    program.clear();
    setWholeWave(false);
  }

  /**
   * Forgets earlier copies and SCC, at a place that can be reached another way or by other lanes.
   */
  public void forget() {
    copyCount = 0;
    lastTuple = Operand.OFF;
    lastSccWriter = NO_POSITION;
  }

  /** Says whether vector results are written in all lanes from here on. */
  public void setWholeWave(boolean allLanes) {
    vectorFile = allLanes ? Program.WHOLE_WAVE : Program.VECTOR;
    forget();
  }

  /** Whether SCC still holds a condition that an instruction gave. */
  public boolean holds(int condition) {
    return lastSccWriter != NO_POSITION && condition == Operand.condition(lastSccWriter);
  }

  /** Adds each origin that is named from now on to a set, or to none. */
  public void recordOriginsIn(@Nullable BitSet origins) {
    usedOrigins = origins;
  }

  @Override
  public int origin() {
    return origin;
  }

  @Override
  public void madeBy(int newOrigin) {
    origin = newOrigin;
    if (usedOrigins != null) {
      usedOrigins.set(newOrigin);
    }
  }

  @Override
  public int emit(int opcode, int... inputs) {
    return append(Operand.OFF, opcode, inputs);
  }

  @Override
  public int emit(int opcode, int a) {
    return emit(opcode, a, Operand.OFF, Operand.OFF);
  }

  @Override
  public int emit(int opcode, int a, int b) {
    return emit(opcode, a, b, Operand.OFF);
  }

  @Override
  public int emit(int opcode, int a, int b, int c) {
    fewInputs[0] = a;
    fewInputs[1] = b;
    fewInputs[2] = c;
    return append(Operand.OFF, opcode, fewInputs);
  }

  @Override
  public void emitTo(int destination, int opcode, int... inputs) {
    append(destination, opcode, inputs);
  }

  @Override
  public int result(int index) {
    int at = program.code().size() - 1;
    int operand = program.code().operand(at, index);
    return operand == program.scc ? Operand.condition(at) : operand;
  }

  private int append(int destination, int opcode, int[] inputs) {
    InstructionInfo info = infos.get(opcode);
    int results = info.resultCount();
    int count = info.operandCount();
    boolean writesExec = false;
    boolean writesScc = false;
    for (int i = 0; i < results; i++) {
      operands[i] = i == 0 && destination != Operand.OFF ? destination : newResult(info, i, inputs);
      writesExec |= operands[i] == program.exec;
      writesScc |= operands[i] == program.scc;
    }
    scalarSourceCount = 0;
    literal = Operand.OFF;
    scalarSourcesLeft =
        !info.isIn(InstructionClass.VECTOR_ALU)
            ? MAX_OPERANDS
            : info.isIn(InstructionClass.ONE_SCALAR_SOURCE)
                ? 1
                : program.parameters.scalarSources();
    // Operands that have no other place go first, by the low bits.
    int waiting = 0;
    for (int i = results; i < count; i++) {
      waiting |= 1 << (info.has(i, InstructionInfo.VGPR) ? MAX_OPERANDS + i : i);
    }
    for (; waiting != 0; waiting &= waiting - 1) {
      int i = Integer.numberOfTrailingZeros(waiting) % MAX_OPERANDS;
      operands[i] = legalInput(info, i, inputs);
    }
    int at = program.code().add(opcode, origin, operands, 0, count);
    if (writesExec) {
      forget();
    }
    lastSccWriter = writesScc ? at : lastSccWriter;
    return results == 0 ? Operand.OFF : result(0);
  }

  private int newResult(InstructionInfo info, int index, int[] inputs) {
    if (info.has(index, InstructionInfo.SCC | InstructionInfo.EXEC)) {
      return info.has(index, InstructionInfo.SCC) ? program.scc : program.exec;
    } else if (info.has(index, InstructionInfo.SOME)) {
      int at = info.operandIndex(InstructionInfo.CHANNELS);
      long channels = program.bits(inputs[at - info.resultCount()]) & Bits.ones(info.width(at));
      return program.newVariable(vectorFile, Math.max(1, Long.bitCount(channels)));
    }
    return program.newVariable(
        info.has(index, InstructionInfo.VGPR) ? vectorFile : Program.SCALAR, info.dwords(index));
  }

  private int legalInput(InstructionInfo info, int index, int[] inputs) {
    int input = inputs[index - info.resultCount()];
    boolean takesVgpr = info.has(index, InstructionInfo.VGPR);
    if (!takesVgpr && (info.has(index, InstructionInfo.IMMEDIATE) || input == Operand.OFF)) {
      return input;
    } else if (!takesVgpr && info.has(index, InstructionInfo.SCC)) {
      if (input != program.scc && !holds(input)) {
        throw new IllegalStateException("SCC is overwritten before " + info.name() + " reads it");
      }
      return program.scc;
    } else if (info.has(index, InstructionInfo.TIED)) {
      if (input != operands[0]) {
        copy(operands[0], input);
      }
      return operands[0];
    } else if (Operand.isConstant(input)
        && ((takesVgpr && isShortLiteral(info, index, inputs))
            || takesConstant(info, index, input))) {
      return input;
    }
    int file = takesVgpr ? fileForVectorInput(info, index, input) : fileForScalarInput(input);
    int legal =
        file == IN_PLACE ? input : copyTo(file, Operand.plain(input)) | (input & Operand.MODIFIERS);
    if (!takesVgpr && !takesScalarSource(legal)) {
      throw new IllegalStateException(
          info.name() + " needs more scalar sources than the hardware reads");
    }
    return legal;
  }

  private int fileForScalarInput(int input) {
    return Operand.isConstant(input) || program.isInVgprs(input) ? Program.SCALAR : IN_PLACE;
  }

  private int fileForVectorInput(InstructionInfo info, int index, int input) {
    boolean takesSgpr = info.has(index, InstructionInfo.SGPR);
    if (!Operand.isConstant(input)) {
      return input == Operand.OFF
              || program.isInVgprs(input)
              || (takesSgpr && takesScalarSource(Operand.plain(input)))
          ? IN_PLACE
          : vectorFile;
    }
    // A scalar register is the cheaper home for a constant, while the instruction can read one
    // more.
    boolean staysScalar =
        takesSgpr && !info.has(index, InstructionInfo.LITERAL) && scalarSourcesLeft > 0;
    scalarSourcesLeft -= staysScalar ? 1 : 0;
    return staysScalar ? Program.SCALAR : vectorFile;
  }

  /** Whether an input is a constant that a short encoding takes, beside all the other inputs. */
  private boolean isShortLiteral(InstructionInfo info, int index, int[] inputs) {
    int first = info.resultCount();
    int place = info.isCommutative() && index == first + 1 ? first : index;
    if (!info.has(place, InstructionInfo.SHORT_LITERAL)) {
      return false;
    }
    for (int i = first; i < info.operandCount(); i++) {
      int input = inputs[i - first];
      if (input != Operand.plain(input)
          || !(i == index ? Operand.isConstant(input) : program.isInVgprs(input))) {
        return false;
      }
    }
    return true;
  }

  private boolean takesConstant(InstructionInfo info, int index, int constant) {
    long bits = program.bits(constant);
    if (info.has(index, InstructionInfo.INLINE)
        && inline.code(info, index, bits) != InlineConstants.NONE) {
      return true;
    } else if (!info.has(index, InstructionInfo.LITERAL)) {
      return false;
    }
    long asEncoded = bits & Bits.ones(info.width(index));
    if (literal != Operand.OFF) {
      return program.bits(literal) == asEncoded;
    } else if (scalarSourcesLeft == 0) {
      return false;
    }
    scalarSourcesLeft--;
    literal = program.constant(asEncoded, 1);
    return true;
  }

  private boolean takesScalarSource(int register) {
    for (int i = 0; i < scalarSourceCount; i++) {
      if (scalarSources[i] == register) {
        return true;
      }
    }
    if (scalarSourcesLeft == 0) {
      return false;
    }
    scalarSourcesLeft--;
    scalarSources[scalarSourceCount++] = register;
    return true;
  }

  /** The operand in a register file. Only what never changes is remembered, so not exec. */
  public int copyTo(int file, int source) {
    int dwords = Operand.dwords(source);
    boolean isConstant = Operand.isConstant(source);
    boolean isRemembered = isConstant ? dwords == 1 : Operand.isVirtual(source);
    long key = (isConstant ? program.bits(source) : source) << 3 | (isConstant ? 4 : 0) | file;
    for (int i = 0; isRemembered && i < Math.min(copyCount, REMEMBERED_COPIES); i++) {
      if (copyKeys[i] == key) {
        return copies[i];
      }
    }
    int variable = program.newVariable(file, dwords);
    copy(variable, source);
    if (isRemembered) {
      copyKeys[copyCount % REMEMBERED_COPIES] = key;
      copies[copyCount++ % REMEMBERED_COPIES] = variable;
    }
    return variable;
  }

  /** Copies to registers, a dword at a time, so that the allocator can drop each on its own. */
  public void copy(int destination, int source) {
    for (int i = 0; i < Operand.dwords(destination); i++) {
      int from = part(source, i, 32);
      int index = Operand.index(from);
      // A scalar tuple that only feeds a vector one is then never built.
      boolean skipsTuple =
          Operand.isVirtual(from)
              && index < tupleSources.length
              && tupleSources[index] != Operand.OFF
              && program.isInVgprs(destination);
      pair[0] = part(destination, i, 32);
      pair[1] = skipsTuple ? tupleSources[index] : from;
      program.code().add(InstructionList.COPY, origin, pair, 0, 2);
    }
  }

  /** Starts the life of a variable without giving it a value. */
  public void define(int variable) {
    pair[0] = variable;
    program.code().add(InstructionList.DEFINE, origin, pair, 0, 1);
  }

  /** The high bits of a narrow constant are undefined; as its sign they suit inline codes. */
  @Override
  public int constant(int width, long bits) {
    return program.constant(
        Bits.signExtend(bits, width), width == 1 ? program.maskDwords : (width + 31) / 32);
  }

  @Override
  public int part(int operand, int firstDword, int width) {
    int dwords = (width + 31) / 32;
    if (Operand.isRegister(operand)) {
      return Operand.register(Operand.index(operand) + firstDword, dwords);
    }
    long bits = Bits.shiftRightSigned(program.bits(operand), 32L * firstDword);
    return dwords == Operand.dwords(operand)
        ? operand
        : program.constant(dwords == 1 ? (int) bits : bits, dwords);
  }

  @Override
  public int tuple(int... parts) {
    int dwords = 0;
    boolean hasVgprs = false;
    boolean isInPlace = Operand.isVirtual(parts[0]);
    for (int part : parts) {
      isInPlace &=
          Operand.isVirtual(part) && Operand.index(part) == Operand.index(parts[0]) + dwords;
      hasVgprs |= program.isInVgprs(part);
      dwords += Operand.dwords(part);
    }
    if (isInPlace && isAlignedPart(Operand.index(parts[0]), dwords)) {
      return Operand.register(Operand.index(parts[0]), dwords);
    } else if (dwords == 2
        && parts.length == 2
        && Operand.isConstant(parts[0])
        && Operand.isConstant(parts[1])) {
      return program.constant(
          program.bits(parts[1]) << 32 | (program.bits(parts[0]) & 0xffffffffL), 2);
    } else if (lastTuple != Operand.OFF && Arrays.equals(parts, lastParts)) {
      return lastTuple;
    }
    int tuple = program.newVariable(hasVgprs ? vectorFile : Program.SCALAR, dwords);
    lastTuple = tuple;
    lastParts = parts;
    if (program.registerCount() > tupleSources.length) {
      tupleSources = Arrays.copyOf(tupleSources, 2 * program.registerCount());
    }
    int filled = 0;
    for (int part : parts) {
      for (int i = 0; i < Operand.dwords(part); i++, filled++) {
        copy(part(tuple, filled, 32), part(part, i, 32));
        tupleSources[Operand.index(tuple) + filled] = hasVgprs ? Operand.OFF : part(part, i, 32);
      }
    }
    return tuple;
  }

  private boolean isAlignedPart(int first, int dwords) {
    int variable = program.variable(first);
    int offset = first - Operand.index(variable);
    return offset + dwords <= Operand.dwords(variable)
        && offset % program.alignment(program.file(first), dwords) == 0;
  }

  @Override
  public int exec() {
    return program.exec;
  }

  @Override
  public boolean isScalarOperand(int operand) {
    return !program.isInVgprs(operand);
  }
}
