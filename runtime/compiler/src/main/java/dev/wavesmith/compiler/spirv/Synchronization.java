package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.nir.Fenced;
import dev.wavesmith.generated.nir.Scope;
import dev.wavesmith.generated.spirv.MemorySemantics;
import dev.wavesmith.generated.spirv.ScopeOperand;

/** Barriers, and the fences of memory semantics. */
final class Synchronization extends ReaderPart {
  /** The scope of a single invocation, which needs no fence. */
  private static final int NO_SCOPE = -1;

  private static final int BOTH_WAYS =
      MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
  private static final int RELEASES = MemorySemantics.Release | BOTH_WAYS;
  private static final int ACQUIRES = MemorySemantics.Acquire | BOTH_WAYS;
  private static final int BEYOND_SHARED =
      MemorySemantics.UniformMemory
          | MemorySemantics.CrossWorkgroupMemory
          | MemorySemantics.AtomicCounterMemory
          | MemorySemantics.ImageMemory;

  private final Invocation invocation;
  private final Variables variables;
  private final boolean vulkanModel;

  Synchronization(
      Context context, Invocation invocation, Variables variables, boolean vulkanModel) {
    super(context);
    this.invocation = invocation;
    this.variables = variables;
    this.vulkanModel = vulkanModel;
  }

  /** The member of {@link Scope} that a constant names. */
  int scope(int id) {
    int number = (int) values.constant(id);
    int scope = ScopeOperand.value(number);
    if (scope < 0 && number != ScopeOperand.Invocation) {
      throw in.unsupported("the scope", ScopeOperand.name(number), number);
    }
    return scope < 0 ? NO_SCOPE : scope;
  }

  void controlBarrier() {
    int execution = scope(in.id(1));
    in.require(
        execution == Scope.WORKGROUP_SCOPE || execution == Scope.SUBGROUP_SCOPE,
        "its execution scope must be Workgroup or Subgroup");
    int scope = scope(in.id(2));
    int semantics = barrierSemantics(in.id(3));
    // GLSL's barrier() orders shared memory, and older compilers leave that unsaid.
    if (!vulkanModel && execution == Scope.WORKGROUP_SCOPE) {
      semantics |= MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory;
      scope = Math.max(scope, Scope.WORKGROUP_SCOPE);
    }
    barrier(execution, scope, semantics);
  }

  /** A barrier after which the workgroup sees all that it wrote. */
  void waitForWorkgroup() {
    barrier(
        Scope.WORKGROUP_SCOPE,
        Scope.WORKGROUP_SCOPE,
        MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory | BEYOND_SHARED);
  }

  void memoryBarrier() {
    barrier(NO_SCOPE, scope(in.id(1)), barrierSemantics(in.id(2)));
  }

  /** Older compilers name the memory that a barrier orders, and no direction. */
  private int barrierSemantics(int id) {
    int semantics = (int) values.constant(id);
    return (semantics & (RELEASES | ACQUIRES)) == 0
        ? semantics | MemorySemantics.AcquireRelease
        : semantics;
  }

  private void barrier(int execution, int scope, int semantics) {
    release(scope, semantics);
    if (execution == Scope.WORKGROUP_SCOPE && !invocation.isOneWave()) {
      b.workgroupBarrier();
    }
    acquire(scope, semantics);
  }

  void release(int scope, int semantics) {
    if (orders(scope, semantics, RELEASES)) {
      b.release(narrowest(scope, semantics), fenced(semantics));
    }
  }

  void acquire(int scope, int semantics) {
    if (orders(scope, semantics, ACQUIRES)) {
      b.acquire(narrowest(scope, semantics), fenced(semantics));
    }
  }

  private static boolean orders(int scope, int semantics, int direction) {
    return scope != NO_SCOPE
        && (semantics & direction) != 0
        && (semantics & (BEYOND_SHARED | MemorySemantics.WorkgroupMemory)) != 0;
  }

  private static int fenced(int semantics) {
    return (semantics & BEYOND_SHARED) == 0 ? Fenced.SHARED_MEMORY_ONLY : Fenced.ALL_MEMORY;
  }

  /** The smallest scope that holds the same invocations that can see the memory. */
  private int narrowest(int scope, int semantics) {
    int seen =
        fenced(semantics) == Fenced.ALL_MEMORY ? scope : Math.min(scope, Scope.WORKGROUP_SCOPE);
    return seen == Scope.WORKGROUP_SCOPE && invocation.isOneWave() ? Scope.SUBGROUP_SCOPE : seen;
  }

  /** The workgroup zeroes the first bytes of its shared memory, a dword an invocation at a time. */
  void clearSharedMemory(int bytes) {
    int first = b.imul(invocation.localIndex(), b.int32(4));
    new CountingLoop(first, b.int32(bytes), b.int32(4 * invocation.count()), Nir.Unroll.DEFAULT)
        .build(b, variables, offset -> b.storeShared(offset, b.int32(0), Access.PLAIN_ACCESS));
    barrier(
        Scope.WORKGROUP_SCOPE,
        Scope.WORKGROUP_SCOPE,
        MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory);
  }
}
