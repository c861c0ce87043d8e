package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Emitter;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.machine.InstructionClass;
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
  private static final int NO_POSITION = -1;

  /** Stands for a register file where an input needs no copy. */
  private static final int IN_PLACE = -1;

  private final Program program;
  private final List<InstructionInfo> infos;
  private final InlineConstants inline;
  private final int[] operands = new int[MAX_OPERANDS];
  private final int[] fewInputs = new int[3];
  private final Copies copies;
  private int origin;
  private @Nullable BitSet usedOrigins;
  private int vectorFile = Program.VECTOR;
  private int lastSccWriter = NO_POSITION;

  // The scalar sources and the literal of the instruction being emitted.
  private final int[] scalarSources = new int[MAX_OPERANDS];
  private int scalarSourceCount;
  private int scalarSourcesLeft;
  private int literal;

  public MachineEmitter(Program program) {
    this.program = program;
    infos = program.hardware.instructions();
    inline = new InlineConstants(program.hardware);
    copies = new Copies(program);
  }

  /** Starts on an empty program. */
  public void reset() {
    copies.reset();
    program.clear();
    setWholeWave(false);
  }

  /**
   * Forgets earlier copies and SCC, at a place that can be reached another way or by other lanes.
   */
  public void forget() {
    copies.forget();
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

  /** The operand in a register file. */
  public int copyTo(int file, int source) {
    return copies.toFile(file, source, origin);
  }

  public void copy(int destination, int source) {
    copies.copy(destination, source, origin);
  }

  /** Starts the life of a variable without giving it a value. */
  public void define(int variable) {
    copies.define(variable, origin);
  }

  @Override
  public int part(int operand, int firstDword, int width) {
    return copies.part(operand, firstDword, width);
  }

  @Override
  public int tuple(int... parts) {
    return copies.tuple(parts, vectorFile, origin);
  }

  /** The high bits of a narrow constant are undefined; as its sign they suit inline codes. */
  @Override
  public int constant(int width, long bits) {
    return program.constant(
        Bits.signExtend(bits, width), width == 1 ? program.maskDwords : (width + 31) / 32);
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
