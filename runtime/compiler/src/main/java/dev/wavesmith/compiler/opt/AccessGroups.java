package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import java.util.Arrays;

/**
 * Finds loads, or stores, of neighbouring bytes that one wide access can do: the loads where the
 * first of them stands, and the stores where the last does.
 */
final class AccessGroups {
  static final int NO_GROUP = -1;

  /** Bounds the time for each access; the oldest run is closed when there are more. */
  private static final int MAX_OPEN_RUNS = 32;

  private static final int MAX_RUN_LENGTH = 512;
  private static final int DWORD = 4;

  /** Accesses that differ only in the constant of their offset, and could all move to one place. */
  private static final class Run {
    int first;
    final IntList members = new IntList();
  }

  private final Run[] open = new Run[MAX_OPEN_RUNS];
  private int openCount;
  private final long[] sorted = new long[MAX_RUN_LENGTH];
  private final IntList groupOf = new IntList();

  // By group. Its members are in the order of their offsets.
  private final IntList leaders = new IntList();
  private final IntList sizes = new IntList();
  private final IntList firstMember = new IntList();
  private final IntList members = new IntList();

  private Nir nir;

  AccessGroups(Nir nir) {
    this.nir = nir;
    Arrays.setAll(open, unused -> new Run());
  }

  int groupOf(int access) {
    return groupOf.get(access);
  }

  int count() {
    return leaders.size();
  }

  /** The member at whose place the group's access stands. */
  int leader(int group) {
    return leaders.get(group);
  }

  int bytes(int group) {
    return sizes.get(group);
  }

  int memberCount(int group) {
    return firstMember.get(group + 1) - firstMember.get(group);
  }

  int member(int group, int index) {
    return members.get(firstMember.get(group) + index);
  }

  MemoryOps.Shape shape(int access) {
    return MemoryOps.shapeOf(nir, access);
  }

  private int base(int access) {
    return MemoryOps.base(nir, access);
  }

  int displacement(int access) {
    return MemoryOps.displacement(nir, access);
  }

  void analyze(Nir code, LiveValues live, KnownMemory known) {
    nir = code;
    groupOf.fill(nir.size(), NO_GROUP);
    leaders.clear();
    sizes.clear();
    members.clear();
    firstMember.clear();
    firstMember.add(0);
    openCount = 0;
    for (int at = 0; at < nir.size(); at++) {
      if (nir.op(at) > Nir.PHI && live.isLive(at) && known.sourceOf(at) == Nir.NONE) {
        MemoryOps.Shape shape = MemoryOps.shape(nir.op(at));
        if (shape != null && !MemoryOps.isVolatile(nir, at)) {
          access(at, shape);
        } else if (nir.has(at, OpTable.STRUCTURAL | OpTable.WRITES | OpTable.READS)) {
          closeAll();
        }
      }
    }
    closeAll();
  }

  private void access(int access, MemoryOps.Shape shape) {
    boolean isMergeable =
        shape.bytes() <= Long.BYTES
            && shape.byBytes().get(3 * DWORD) != 0
            && (base(access) != Nir.NONE || nir.width(nir.operand(access, shape.offset())) == 32);
    Run own = null;
    for (int i = openCount - 1; i > -1; i--) {
      Run run = open[i];
      boolean joins = isMergeable && hasSameKey(run.first, access);
      if (joins
          ? run.members.size() == MAX_RUN_LENGTH || (shape.isStore() && overlaps(run, access))
          : MemoryOps.mayConflict(nir, run.first, access)) {
        close(i);
      } else if (joins) {
        own = run;
      }
    }
    if (own == null && isMergeable) {
      if (openCount == MAX_OPEN_RUNS) {
        close(0);
      }
      own = open[openCount++];
      own.first = access;
      own.members.clear();
    }
    if (own != null) {
      own.members.add(access);
    }
  }

  /** Displacements of different sign stay apart: one of the two may wrap out of a buffer. */
  private boolean hasSameKey(int a, int b) {
    return shape(a).family() == shape(b).family()
        && base(a) == base(b)
        && MemoryOps.haveOnePlace(nir, a, b)
        && displacement(a) < 0 == displacement(b) < 0;
  }

  private boolean overlaps(Run run, int access) {
    long from = displacement(access);
    for (int i = 0; i < run.members.size(); i++) {
      int member = run.members.get(i);
      if (displacement(member) < from + shape(access).bytes()
          && from < (long) displacement(member) + shape(member).bytes()) {
        return true;
      }
    }
    return false;
  }

  private void closeAll() {
    while (openCount > 0) {
      close(openCount - 1);
    }
  }

  private void close(int index) {
    Run run = open[index];
    System.arraycopy(open, index + 1, open, index, --openCount - index);
    open[openCount] = run;
    int count = run.members.size();
    for (int i = 0; i < count; i++) {
      sorted[i] = (long) displacement(run.members.get(i)) << 32 | run.members.get(i);
    }
    Arrays.sort(sorted, 0, count);
    for (int from = 0; from < count - 1; ) {
      from = group(from, count);
    }
  }

  /** Makes the widest group that starts at a sorted member, and returns the member after it. */
  private int group(int from, int count) {
    int first = (int) sorted[from];
    long start = sorted[from] >> 32;
    long lowBits = start | (base(first) == Nir.NONE ? 0 : nir.maySet(base(first)));
    IntList opcodes = shape(first).byBytes();
    // An access of a dword or more is aligned by its own definition.
    int widest =
        shape(first).bytes() >= DWORD || lowBits % DWORD == 0
            ? opcodes.size() - 1
            : lowBits % 2 == 0 ? 2 : 1;
    int covered = 0;
    int bytes = 0;
    int end = from + 1;
    for (int i = from; i < count; i++) {
      long offset = (sorted[i] >> 32) - start;
      int size = shape((int) sorted[i]).bytes();
      if (offset > covered || offset + size > widest || offset % Math.min(size, DWORD) != 0) {
        break;
      }
      covered = (int) Math.max(covered, offset + size);
      if (opcodes.get(covered) != 0) {
        bytes = covered;
        end = i + 1;
      }
    }
    if (end - from > 1) {
      int leader = first;
      for (int i = from; i < end; i++) {
        int member = (int) sorted[i];
        leader = shape(first).isStore() ? Math.max(leader, member) : Math.min(leader, member);
        groupOf.set(member, leaders.size());
        members.add(member);
      }
      leaders.add(leader);
      sizes.add(bytes);
      firstMember.add(members.size());
    }
    return end;
  }
}
