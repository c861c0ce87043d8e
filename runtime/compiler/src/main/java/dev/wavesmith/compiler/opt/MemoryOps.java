package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.nir.Ops;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the shape of loads and stores off the opcode table. They are named load_SPACE and
 * store_SPACE, their width is their one generic, and their operands have conventional names.
 */
public final class MemoryOps {
  private static final int WIDEST_BYTES = 16;
  private static final int SHARED_SPACE = 0;

  /**
   * A load or store. An operand that it lacks has the index -1.
   *
   * @param family the same for all widths of the operation
   * @param space the same for the loads and stores of one kind of memory
   * @param byBytes the opcode for each size in bytes; 0 where there is none
   */
  record Shape(
      boolean isStore,
      int family,
      int space,
      int bytes,
      int place,
      int offset,
      int value,
      int access,
      IntList byBytes) {}

  private static final @Nullable Shape[] SHAPES = shapes(Ops.TABLE);

  private static final BitSet ADDRESSABLE_WRITES = addressableWrites(Ops.TABLE);

  private MemoryOps() {}

  /** Whether an opcode may change what a device address leads to. Images have no addresses. */
  static boolean writesAddressableMemory(int op) {
    return ADDRESSABLE_WRITES.get(op);
  }

  private static BitSet addressableWrites(OpTable table) {
    BitSet writes = new BitSet();
    for (int op = 0; op < table.size(); op++) {
      String name = table.info(op).name();
      writes.set(
          op,
          table.has(op, OpTable.WRITES) && (name.endsWith("_global") || name.endsWith("_buffer")));
    }
    return writes;
  }

  static @Nullable Shape shape(int op) {
    return SHAPES[op];
  }

  /** That of an instruction which is a load or a store. */
  static Shape shapeOf(Nir nir, int access) {
    return Objects.requireNonNull(SHAPES[nir.op(access)]);
  }

  /** The varying part of an access's offset, or NONE. */
  static int base(Nir nir, int access) {
    int offset = nir.operand(access, shapeOf(nir, access).offset());
    return nir.isConstant(offset)
        ? Nir.NONE
        : addsConstant(nir, offset) ? nir.operand(offset, 0) : offset;
  }

  /** The constant part of an access's offset. */
  static int displacement(Nir nir, int access) {
    int offset = nir.operand(access, shapeOf(nir, access).offset());
    return nir.isConstant(offset)
        ? (int) nir.bits(offset)
        : addsConstant(nir, offset) ? nir.constantOperand(offset, 1) : 0;
  }

  private static boolean addsConstant(Nir nir, int offset) {
    return (nir.op(offset) == Ops.IADD_32 || nir.op(offset) == Ops.IADD_64)
        && nir.isConstant(nir.operand(offset, 1))
        && (nir.width(offset) == 32
            || nir.bits(nir.operand(offset, 1)) == nir.constantOperand(offset, 1));
  }

  /** Whether two accesses count their offsets from one place, and treat caches alike. */
  static boolean haveOnePlace(Nir nir, int a, int b) {
    Shape first = shapeOf(nir, a);
    Shape second = shapeOf(nir, b);
    return first.space() == second.space()
        && (first.place() < 0 || nir.operand(a, first.place()) == nir.operand(b, second.place()))
        && (first.access() < 0
            || nir.operand(a, first.access()) == nir.operand(b, second.access()));
  }

  /** Buffers and device addresses can name the same memory; the other spaces are on their own. */
  static boolean mayConflict(Nir nir, int a, int b) {
    Shape first = shapeOf(nir, a);
    Shape second = shapeOf(nir, b);
    return (first.isStore() || second.isStore())
        && nir.has(a, OpTable.READS | OpTable.WRITES)
        && nir.has(b, OpTable.READS | OpTable.WRITES)
        && (first.space() == second.space() || (isDeviceMemory(nir, a) && isDeviceMemory(nir, b)));
  }

  private static boolean isDeviceMemory(Nir nir, int access) {
    Shape shape = shapeOf(nir, access);
    return shape.place() >= 0 || nir.width(nir.operand(access, shape.offset())) == 64;
  }

  static boolean isShared(Nir nir, int access) {
    return shapeOf(nir, access).space() == SHARED_SPACE;
  }

  /** Whether two accesses are known to touch different bytes, even if an offset wraps. */
  static boolean areApart(Nir nir, int a, int b) {
    int distance = displacement(nir, b) - displacement(nir, a);
    return haveOnePlace(nir, a, b)
        && base(nir, a) == base(nir, b)
        && (distance >= shapeOf(nir, a).bytes() || distance <= -shapeOf(nir, b).bytes());
  }

  /** Whether an instruction only loads, and other such loads may pass it. */
  public static boolean isPlainLoad(Nir nir, int value) {
    Shape shape = SHAPES[nir.op(value)];
    return shape != null
        && !shape.isStore()
        && (shape.access() < 0
            || nir.constantOperand(value, shape.access()) == Access.PLAIN_ACCESS);
  }

  static boolean isVolatile(Nir nir, int value) {
    Shape shape = SHAPES[nir.op(value)];
    return shape != null
        && shape.access() >= 0
        && nir.constantOperand(value, shape.access()) == Access.VOLATILE_ACCESS;
  }

  private static @Nullable Shape[] shapes(OpTable table) {
    @Nullable Shape[] shapes = new Shape[table.size()];
    Map<String, Integer> spaces = new HashMap<>(Map.of("shared", SHARED_SPACE));
    Map<String, Shape> firstOfFamily = new HashMap<>();
    for (int op = 0; op < shapes.length; op++) {
      OpTable.Info info = table.info(op);
      boolean isStore = info.name().startsWith("store_");
      if (isStore || info.name().startsWith("load_")) {
        Shape first = firstOfFamily.get(info.name());
        int bytes = (info.generics().get(0) + 7) / 8;
        Shape shape =
            new Shape(
                isStore,
                first == null ? op : first.family(),
                spaces.computeIfAbsent(spaceName(info), name -> spaces.size()),
                bytes,
                operand(info, "descriptor", "base", "variable"),
                operand(info, "offset", "address"),
                operand(info, "value"),
                operand(info, "access"),
                first == null ? noOpcodes() : first.byBytes());
        if (bytes <= WIDEST_BYTES) {
          shape.byBytes().set(bytes, op);
        }
        firstOfFamily.putIfAbsent(info.name(), shape);
        shapes[op] = shape;
      }
    }
    return shapes;
  }

  private static String spaceName(OpTable.Info info) {
    return info.name().substring(info.name().indexOf('_') + 1);
  }

  private static IntList noOpcodes() {
    IntList opcodes = new IntList();
    opcodes.fill(WIDEST_BYTES + 1, 0);
    return opcodes;
  }

  /** The index of the first operand with one of some names, or -1. */
  static int operand(OpTable.Info info, String... names) {
    for (int i = 0; i < info.parameters().size(); i++) {
      if (List.of(names).contains(info.parameters().get(i).name())) {
        return i;
      }
    }
    return -1;
  }
}
