package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.BitSet;
import java.util.Objects;

/**
 * Makes SSA: local variables whose accesses have constant offsets become values, and a value that
 * is used outside its construct gets there through phis.
 */
final class VariablePromoter extends Rebuilder {
  private static final int LOAD_FAMILY = shapeOf(Ops.LOAD_VARIABLE_32).family();
  private static final int STORE_FAMILY = shapeOf(Ops.STORE_VARIABLE_32).family();
  private static final int BOOLEAN_BYTES = 4;

  /** A larger variable stays in memory. */
  private static final int MAX_SLOTS = 1 << 14;

  /** An array of more elements is indexed in memory, and not by selecting among all of them. */
  private static final int MAX_SELECTED = 32;

  /** The most selects that all the accesses to one array may come to. */
  private static final int SELECT_BUDGET = 1024;

  private static final int NOT_PROMOTED = -1;
  private static final int END_OF_LIST = -1;

  /** A slot that is the second part of a wider one. */
  private static final int COVERED = -1;

  // By variable.
  private final IntList unitBytes = new IntList();
  private final IntList onlyWidth = new IntList();
  private final IntList dynamicAccesses = new IntList();
  private final IntList firstSlot = new IntList();
  private final BitSet addressed = new BitSet();

  // By value.
  private final IntList scopeEnd = new IntList();
  private final IntList escapeSlot = new IntList();

  private final IntList openLimits = new IntList();
  private final IntList listedFor = new IntList();

  /** By loop: where its list starts in {@link #assignedSlots}. */
  private final IntList loopLists = new IntList();

  private final IntList assignedSlots = new IntList();
  private IntList variableBytes = new IntList();
  private boolean selectsDynamically;
  private boolean leftVariables;

  VariablePromoter(NirBuilder builder) {
    super(builder);
  }

  /**
   * Rebuilds a shader, and returns whether it still accesses variables.
   *
   * @param dynamicToo whether to promote small arrays with varying indexes too, through selects
   */
  boolean promote(Nir from, Nir to, IntList sizes, boolean dynamicToo) {
    variableBytes = sizes;
    selectsDynamically = dynamicToo;
    leftVariables = false;
    run(from, to);
    return leftVariables;
  }

  private static MemoryOps.Shape shapeOf(int op) {
    return Objects.requireNonNull(MemoryOps.shape(op));
  }

  static boolean isVariableAccess(Nir nir, int value) {
    MemoryOps.Shape shape = MemoryOps.shape(nir.op(value));
    return shape != null && (shape.family() == LOAD_FAMILY || shape.family() == STORE_FAMILY);
  }

  static int accessWidth(Nir nir, int access) {
    return nir.width(nir.width(access) == 0 ? nir.operand(access, 2) : access);
  }

  private static int bytes(int width) {
    return width == 1 ? BOOLEAN_BYTES : width / 8;
  }

  @Override
  void prepare() {
    surveyAccesses();
    firstSlot.fill(variableBytes.size(), NOT_PROMOTED);
    for (int variable = 0; variable < variableBytes.size(); variable++) {
      int count = slotCount(variable);
      int dynamic = dynamicAccesses.get(variable);
      boolean canSelect =
          selectsDynamically
              && onlyWidth.get(variable) > 0
              && count <= MAX_SELECTED
              && dynamic <= SELECT_BUDGET / Math.max(1, count);
      if (onlyWidth.get(variable) != 0
          && !addressed.get(variable)
          && count <= MAX_SLOTS
          && (dynamic == 0 || canSelect)) {
        firstSlot.set(variable, slots.count());
        for (int i = 0; i < count; i++) {
          slots.add(Math.max(0, onlyWidth.get(variable)));
        }
      }
    }
    placeAccesses();
    int variableSlots = slots.count();
    findEscapingValues();
    watchesDefinitions = slots.count() > variableSlots;
    listAssignedSlots();
  }

  private int slotCount(int variable) {
    return variableBytes.get(variable) / unitBytes.get(variable);
  }

  private void surveyAccesses() {
    int[] units = unitBytes.fill(variableBytes.size(), Long.BYTES);
    int[] widths = onlyWidth.fill(variableBytes.size(), 0);
    int[] dynamic = dynamicAccesses.fill(variableBytes.size(), 0);
    addressed.clear();
    for (int at = 0; at < source.size(); at++) {
      if (source.op(at) == Ops.VARIABLE_ADDRESS && live.isLive(at)) {
        addressed.set(source.constantOperand(at, 0));
      } else if (live.isLive(at) && isVariableAccess(source, at)) {
        int variable = source.constantOperand(at, 0);
        int width = accessWidth(source, at);
        int offset = source.operand(at, 1);
        units[variable] = Math.min(units[variable], bytes(width));
        // A struct can hold an array at an offset that is no multiple of anything wider.
        boolean isAligned = !source.isConstant(offset) || source.bits(offset) % bytes(width) == 0;
        widths[variable] =
            (widths[variable] == 0 || widths[variable] == width) && isAligned ? width : -1;
        if (!source.isConstant(offset)) {
          dynamic[variable]++;
        } else if (!isAligned) {
          units[variable] = 1;
        }
      }
    }
  }

  /**
   * Gives the slots of mixed variables their widths; one whose accesses overlap stays in memory.
   */
  private void placeAccesses() {
    for (int at = 0; at < source.size(); at++) {
      int variable =
          live.isLive(at) && isVariableAccess(source, at) ? source.constantOperand(at, 0) : -1;
      if (variable >= 0 && onlyWidth.get(variable) < 0 && firstSlot.get(variable) != NOT_PROMOTED) {
        int width = accessWidth(source, at);
        int slot = slotAt(variable, source.bits(source.operand(at, 1)), width);
        for (int i = 0; slot >= 0 && i < bytes(width) / unitBytes.get(variable); i++) {
          int wanted = i == 0 ? width : COVERED;
          if (slots.width(slot + i) != 0 && slots.width(slot + i) != wanted) {
            firstSlot.set(variable, NOT_PROMOTED);
          }
          slots.setWidth(slot + i, wanted);
        }
      }
    }
  }

  /** The slot at an offset, or -1 outside the variable. */
  private int slotAt(int variable, long offset, int width) {
    boolean isInside = offset + bytes(width) <= variableBytes.get(variable);
    return isInside ? firstSlot.get(variable) + (int) offset / unitBytes.get(variable) : -1;
  }

  private void findEscapingValues() {
    int[] ends = scopeEnd.fill(source.size(), Integer.MAX_VALUE);
    int[] slotOf = escapeSlot.fill(source.size(), -1);
    openLimits.clear();
    openLimits.add(Integer.MAX_VALUE);
    for (int at = 0; at < source.size(); at++) {
      int op = source.op(at);
      if (op > Nir.UNDEF && live.isLive(at)) {
        ends[at] = openLimits.last();
        for (int i = 0; op != Nir.PHI && i < source.operandCount(at); i++) {
          int operand = source.operand(at, i);
          if (ends[operand] < at && slotOf[operand] < 0) {
            slotOf[operand] = slots.add(source.width(operand));
          }
        }
        if (op == Nir.ELSE || op == Nir.END) {
          openLimits.removeLast();
        }
        if (op >= Nir.IF && op <= Nir.LOOP) {
          openLimits.add(source.link(at));
        }
      }
    }
    if (selectsDynamically) {
      return;
    }
    // Only NIR text and the loops of NIR functions have phis this early. Their operands are used on
    // an edge, so all go through slots.
    for (int at = 0; at < source.size(); at++) {
      for (int i = 0;
          source.op(at) == Nir.PHI && live.isLive(at) && i < source.operandCount(at);
          i++) {
        int operand = source.operand(at, i);
        if (ends[operand] != Integer.MAX_VALUE && slotOf[operand] < 0) {
          slotOf[operand] = slots.add(source.width(operand));
        }
      }
    }
  }

  @Override
  int defined(int value, int rebuilt) {
    if (escapeSlot.get(value) < 0) {
      return rebuilt;
    }
    slots.write(escapeSlot.get(value), rebuilt);
    return Nir.NONE;
  }

  @Override
  int unmapped(int value) {
    int slot = escapeSlot.get(value);
    return slot >= 0 ? slots.read(slot) : super.unmapped(value);
  }

  @Override
  void slotsAssignedIn(int loop, IntList assigned) {
    for (int at = loopLists.get(loop); assignedSlots.get(at) != END_OF_LIST; at++) {
      assigned.add(assignedSlots.get(at));
    }
  }

  /** Inner loops go first, and the others take over their lists. */
  private void listAssignedSlots() {
    listedFor.fill(slots.count(), Nir.NONE);
    loopLists.fill(source.size(), 0);
    assignedSlots.clear();
    for (int at = source.size() - 1; at > -1; at--) {
      if (source.op(at) == Nir.LOOP) {
        listSlotsOf(at);
      }
    }
  }

  private void listSlotsOf(int loop) {
    loopLists.set(loop, assignedSlots.size());
    for (int at = loop + 1, end = source.link(loop); at < end; at++) {
      if (source.op(at) == Nir.LOOP) {
        for (int inner = loopLists.get(at); assignedSlots.get(inner) != END_OF_LIST; inner++) {
          list(assignedSlots.get(inner), loop);
        }
        at = source.link(at);
      } else if (source.width(at) == 0 && isVariableAccess(source, at)) {
        listSlotsOfStore(at, loop);
      }
    }
    assignedSlots.add(END_OF_LIST);
  }

  private void listSlotsOfStore(int store, int loop) {
    int variable = source.constantOperand(store, 0);
    int offset = source.operand(store, 1);
    if (firstSlot.get(variable) == NOT_PROMOTED) {
      return;
    } else if (source.isConstant(offset)) {
      list(slotAt(variable, source.bits(offset), accessWidth(source, store)), loop);
      return;
    }
    for (int i = 0; i < slotCount(variable); i++) {
      list(firstSlot.get(variable) + i, loop);
    }
  }

  private void list(int slot, int loop) {
    if (slot >= 0 && listedFor.get(slot) != loop) {
      listedFor.set(slot, loop);
      assignedSlots.add(slot);
    }
  }

  @Override
  int rebuild(int value) {
    if (!isVariableAccess(source, value)) {
      return copy(value);
    }
    int variable = source.constantOperand(value, 0);
    if (firstSlot.get(variable) == NOT_PROMOTED) {
      leftVariables = true;
      return copy(value);
    }
    int width = accessWidth(source, value);
    int offset = mapOperand(value, 1);
    int stored = source.width(value) == 0 ? mapOperand(value, 2) : Nir.NONE;
    if (!builder.nir().isConstant(offset)) {
      return accessAll(variable, offset, stored);
    }
    int slot = slotAt(variable, builder.nir().bits(offset), width);
    if (stored == Nir.NONE) {
      return slot < 0 ? builder.undefined(width) : slots.read(slot);
    } else if (slot >= 0) {
      slots.write(slot, stored);
    }
    return Nir.NONE;
  }

  /** The facts about the offset rule out the elements that it cannot name. */
  private int accessAll(int variable, int offset, int stored) {
    int loaded = Nir.NONE;
    for (int i = 0; i < slotCount(variable); i++) {
      int slot = firstSlot.get(variable) + i;
      int isHere = builder.ieq(offset, builder.int32(i * unitBytes.get(variable)));
      if (stored != Nir.NONE) {
        slots.write(slot, builder.bcsel(isHere, stored, slots.read(slot)));
      } else if (isHere != builder.bool(false)) {
        loaded =
            loaded == Nir.NONE ? slots.read(slot) : builder.bcsel(isHere, slots.read(slot), loaded);
      }
    }
    return stored == Nir.NONE && loaded == Nir.NONE
        ? builder.undefined(onlyWidth.get(variable))
        : loaded;
  }
}
