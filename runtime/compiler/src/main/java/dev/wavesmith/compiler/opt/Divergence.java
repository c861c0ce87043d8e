package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import java.util.function.IntUnaryOperator;

/**
 * Finds the values that may differ between the active lanes, the constructs in which lanes may part
 * ways, and among the other values those that scalar instructions can compute.
 */
public final class Divergence {
  private static final int SCALAR = 0;

  /** The same in all lanes, but computed by a vector instruction. */
  private static final int UNIFORM = 1;

  private static final int DIVERGENT = 2;

  private final IntUnaryOperator scalarOperands;
  private final IntList levelStorage = new IntList();
  private final IntList userStarts = new IntList();
  private final IntList users = new IntList();
  private final IntList pending = new IntList();
  private final IntList exits = new IntList();

  /** For the start of a construct, how many exits come before it. */
  private final IntList exitsBefore = new IntList();

  private int[] levels = levelStorage.array();

  /** Takes, for an opcode, the operands that must be scalar for it to be, or -1 if it never is. */
  public Divergence(IntUnaryOperator scalarOperands) {
    this.scalarOperands = scalarOperands;
  }

  /** For a value, whether lanes may differ in it; for an IF, BLOCK or LOOP, in how they end it. */
  public boolean isDivergent(int value) {
    return levels[value] == DIVERGENT;
  }

  /** For a boolean, which is always a lane mask: whether scalar instructions alone decide it. */
  public boolean isScalar(int value) {
    return levels[value] == SCALAR;
  }

  public void analyze(Nir nir, LiveValues live) {
    levels = levelStorage.fill(nir.size(), SCALAR);
    listUsers(nir, live);
    for (int value = 0; value < nir.size(); value++) {
      if (nir.op(value) > Nir.EXIT && nir.width(value) != 0 && live.isLive(value)) {
        if (nir.has(value, OpTable.DIVERGENT)) {
          raise(value, DIVERGENT);
        } else if (!isMaskLogic(nir, value) && scalarOperands.applyAsInt(nir.op(value)) < 0) {
          raise(value, UNIFORM);
        }
      }
    }
    while (!pending.isEmpty()) {
      int value = pending.removeLast();
      if (nir.width(value) == 0) {
        partLanes(nir, value);
      }
      for (int i = userStarts.get(value); i < userStarts.get(value + 1); i++) {
        raise(users.get(i), levelOfUser(nir, users.get(i), value));
      }
    }
  }

  private void listUsers(Nir nir, LiveValues live) {
    int[] starts = userStarts.fill(nir.size() + 1, 0);
    int[] before = exitsBefore.fill(nir.size(), 0);
    exits.clear();
    int total = 0;
    for (int value = 0; value < nir.size(); value++) {
      total += Math.max(0, live.uses(value));
      starts[value] = total;
      before[value] = exits.size();
      if (nir.op(value) == Nir.EXIT) {
        exits.add(value);
      }
    }
    starts[nir.size()] = total;
    int[] list = users.fill(total, 0);
    for (int user = 0; user < nir.size(); user++) {
      for (int i = live.isLive(user) ? nir.operandCount(user) - 1 : -1; i > -1; i--) {
        list[--starts[nir.operand(user, i)]] = user;
      }
    }
  }

  private int levelOfUser(Nir nir, int user, int operand) {
    int level = levels[operand];
    if (nir.width(user) == 0) {
      return nir.op(user) == Nir.IF && level == DIVERGENT ? DIVERGENT : SCALAR;
    } else if (nir.op(user) == Nir.PHI
        || isMaskLogic(nir, user)
        || (level == DIVERGENT && !nir.has(user, OpTable.UNIFORM))) {
      return level;
    }
    int needed = scalarOperands.applyAsInt(nir.op(user));
    for (int i = 0; i < nir.operandCount(user); i++) {
      if (nir.operand(user, i) == operand && (needed >> i & 1) != 0) {
        return UNIFORM;
      }
    }
    return SCALAR;
  }

  private static boolean isMaskLogic(Nir nir, int value) {
    return nir.width(value) == 1
        && nir.operandCount(value) > 0
        && nir.width(nir.operand(value, 0)) == 1;
  }

  /** Lanes reach the construct's end by different ways, and leave it at different times. */
  private void partLanes(Nir nir, int start) {
    int end = nir.end(start);
    for (int phi = nir.nextPhi(end); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      raise(phi, DIVERGENT);
    }
    for (int i = exitsBefore.get(start); i < exitsBefore.get(end); i++) {
      int target = nir.link(exits.get(i));
      if (target < start) {
        raise(target, DIVERGENT);
      }
    }
  }

  private void raise(int value, int level) {
    if (levels[value] < level) {
      levels[value] = level;
      pending.add(value);
    }
  }
}
