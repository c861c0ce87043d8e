package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.LoopControl;
import dev.wavesmith.generated.spirv.Op;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One inlined call of a function. Its phis and its result are local variables: an edge stores
 * values that were loaded before, so the phis of a block copy in parallel.
 */
final class Call extends ReaderPart implements Structuriser.Code {
  static final int ANY_COUNT = -1;

  private static final int NONE = -1;

  private final BodyReader reader;
  private final Variables variables;
  private final Storage storage;
  private final SpirvFunction function;
  private final @Nullable DebugLines lines;
  private final Type returnType;
  private final int resultVariable;

  /** By block: the variable of its first phi, with the others following it; or NONE. */
  private final int[] phiVariables;

  /** By block: where its phis last named a predecessor. The next one is usually near. */
  private final int[] phiCursors;

  /** Holds the block that a dispatcher is to go to; NONE if the function has none. */
  private final int destination;

  private int currentBlock;

  Call(
      Context context,
      BodyReader reader,
      Variables variables,
      Storage storage,
      SpirvFunction function) {
    super(context);
    this.reader = reader;
    this.variables = variables;
    this.storage = storage;
    this.function = function;
    lines = context.lines;
    in.spend(function.labels.length);
    in.moveTo(function.start);
    returnType = types.result();
    resultVariable = returnType.kind == Type.Kind.VOID ? NONE : variables.newLocal(returnType);
    phiVariables = new int[function.labels.length];
    Arrays.fill(phiVariables, NONE);
    phiCursors = new int[function.labels.length];
    destination = function.destinations.isEmpty() ? NONE : variables.newLocal(Integer.BYTES);
  }

  Type returnType() {
    return returnType;
  }

  /** Emits the function. {@code parameters} defines each one, with the cursor on it. */
  void inline(int count, IntConsumer parameters) {
    int definedBefore = values.definedCount();
    int topBefore = values.top();
    enter(0);
    int found = 0;
    for (in.moveTo(function.start); in.offset() < function.labels[0]; in.advance()) {
      in.spend(1);
      if (in.opcode() == Op.OpFunctionParameter) {
        in.require(found < count || count == ANY_COUNT, "a call has no argument of its type");
        parameters.accept(found++);
      }
    }
    in.moveTo(function.start);
    in.require(found == count || count == ANY_COUNT, "a call has too many arguments");
    function.active = true;
    new Structuriser(b, function, this).run();
    function.active = false;
    values.forgetSince(definedBefore, topBefore);
  }

  /** Defines the result of the current instruction, which is the call. */
  void defineResult() {
    if (resultVariable != NONE) {
      storage.loadLocal(resultVariable, returnType);
      values.defineResult(returnType);
    }
  }

  /** Makes the caller's values visible again after a call. */
  void resume() {
    enter(currentBlock);
  }

  private void enter(int block) {
    currentBlock = block;
    values.enterBlock(
        function.firstNumber + function.dominators.number(block),
        function.firstNumber + function.dominators.firstNotDominated(block));
  }

  @Override
  public void body(int block) {
    if (isAdded(block)) {
      return;
    }
    enter(block);
    boolean hasPhis = firstPhi(block);
    int variable = hasPhis ? phisOf(block) : NONE;
    for (boolean more = hasPhis; more; more = nextPhi()) {
      in.require(block != 0, "no branch leads to its block");
      storage.loadLocal(variable++, types.result());
      values.defineResult(types.result());
    }
    for (int end = function.branches[block]; in.offset() < end; in.advance()) {
      in.spend(1);
      enterLine();
      reader.read(this);
    }
    enterLine();
  }

  private boolean isAdded(int block) {
    return block >= function.labels.length;
  }

  /** The variable of a block's first phi, on which the cursor is and stays. */
  private int phisOf(int block) {
    if (phiVariables[block] == NONE) {
      int first = in.offset();
      phiVariables[block] = variables.newLocal(types.result());
      while (nextPhi()) {
        variables.newLocal(types.result());
      }
      in.moveTo(first);
    }
    return phiVariables[block];
  }

  private void enterLine() {
    if (lines != null) {
      lines.enter();
    }
  }

  private boolean firstPhi(int block) {
    in.moveTo(function.labels[block]);
    return nextPhi();
  }

  /** Moves to the next phi, or else to the first instruction after the phis. */
  private boolean nextPhi() {
    do {
      in.spend(1);
      in.advance();
    } while (reader.isWithoutEffect());
    return in.opcode() == Op.OpPhi;
  }

  @Override
  public void edge(int from, int to) {
    if (!isAdded(from) && isAdded(to)) {
      b.storeVariable(destination, b.int32(0), b.int32(function.destinations.get(to)));
      copyToPhis(from, function.destinations.get(to));
    } else if (!isAdded(from)) {
      copyToPhis(from, to);
    }
  }

  private void copyToPhis(int from, int to) {
    if (!firstPhi(to)) {
      return;
    }
    int variable = phisOf(to);
    int firstPhi = in.offset();
    in.moveTo(function.labels[from]);
    int label = in.id(1);
    in.moveTo(firstPhi);
    enter(from);
    do {
      Type type = types.result();
      storage.storeLocal(variable++, type, operand(2 * findPredecessor(to, label), type));
    } while (nextPhi());
  }

  private int findPredecessor(int block, int label) {
    int pairs = in.operandCount() / 2;
    for (int distance = 0; distance < pairs; distance++) {
      in.spend(1);
      int away = distance % 2 == 0 ? -distance / 2 : distance / 2 + 1;
      int pair = Math.floorMod(phiCursors[block] + away, pairs);
      if (in.operand(2 * pair + 1) == label) {
        phiCursors[block] = pair;
        return pair;
      }
    }
    throw in.invalid("it has no value for the predecessor %" + label);
  }

  private void moveToBranch(int block) {
    enter(block);
    in.moveTo(function.branches[block]);
  }

  @Override
  public int condition(int block) {
    moveToBranch(block);
    return values.condition(in.id(1));
  }

  @Override
  public void checkSelector(int block) {
    if (!isAdded(block)) {
      moveToBranch(block);
      in.spend(in.length());
      values.integer(in.id(1));
    }
  }

  @Override
  public int selects(int block, int successor) {
    if (isAdded(block)) {
      int target = function.destinations.get(function.graph.successor(block, successor));
      return b.ieq(b.loadVariable(Integer.SIZE, destination, b.int32(0)), b.int32(target));
    }
    moveToBranch(block);
    int selector = values.integer(in.id(1));
    int width = b.nir().width(selector);
    int literal = 3 + (successor - 1) * (width == 64 ? 3 : 2);
    return b.ieq(selector, b.constant(width, in.literal(literal, width == 64)));
  }

  @Override
  public void leave(int block) {
    moveToBranch(block);
    switch (in.opcode()) {
      case Op.OpReturn -> in.require(resultVariable == NONE, "the function must return a value");
      case Op.OpReturnValue ->
          storage.storeLocal(resultVariable, returnType, values.first(in.id(1), returnType));
      case Op.OpUnreachable -> {}
      default -> throw in.unsupportedOpcode();
    }
  }

  @Override
  public Nir.Unroll unroll(int header) {
    if (isAdded(header) || function.merges[header] == 0) {
      return Nir.Unroll.DEFAULT;
    }
    in.moveTo(function.merges[header]);
    if (in.opcode() != Op.OpLoopMerge) {
      return Nir.Unroll.DEFAULT;
    }
    if ((in.word(3) & LoopControl.DontUnroll) != 0) {
      return Nir.Unroll.NEVER;
    }
    return (in.word(3) & LoopControl.Unroll) != 0 ? Nir.Unroll.ALWAYS : Nir.Unroll.DEFAULT;
  }

  @Override
  public RuntimeException notStructured(int block, String why) {
    in.moveTo(function.labels[block]);
    return in.invalid("control flow is not structured: " + why);
  }
}
