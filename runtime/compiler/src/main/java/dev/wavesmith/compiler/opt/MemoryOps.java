package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.nir.Ops;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the shape of loads and stores off the opcode table. They are named load_SPACE and
 * store_SPACE, their width is their one generic, and their operands have conventional names.
 */
final class MemoryOps {
  private static final int WIDEST_BYTES = 16;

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
      String space,
      int bytes,
      int place,
      int offset,
      int value,
      int access,
      IntList byBytes) {}

  private static final @Nullable Shape[] SHAPES = shapes(Ops.TABLE);

  private MemoryOps() {}

  static @Nullable Shape shape(int op) {
    return SHAPES[op];
  }

  static boolean isVolatile(Nir nir, int value) {
    Shape shape = SHAPES[nir.op(value)];
    return shape != null
        && shape.access() >= 0
        && nir.constantOperand(value, shape.access()) == Access.VOLATILE_ACCESS;
  }

  private static @Nullable Shape[] shapes(OpTable table) {
    @Nullable Shape[] shapes = new Shape[table.size()];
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
                info.name().substring(info.name().indexOf('_') + 1),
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
