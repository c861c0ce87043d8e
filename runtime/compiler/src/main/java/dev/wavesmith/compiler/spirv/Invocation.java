package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.spirv.BuiltIn;
import dev.wavesmith.generated.spirv.Decoration;
import java.util.List;

/** The built-in variables. Each use builds its value anew. */
class Invocation extends ReaderPart {
  final int[] size;
  private final int waveSize;

  Invocation(Context context, List<Integer> workgroupSize, int waveSize) {
    super(context);
    size = new int[] {workgroupSize.get(0), workgroupSize.get(1), workgroupSize.get(2)};
    this.waveSize = waveSize;
  }

  int waveSize() {
    return waveSize;
  }

  /** In a workgroup. */
  int count() {
    return size[0] * size[1] * size[2];
  }

  boolean isOneWave() {
    return count() <= waveSize;
  }

  /** The component at a byte offset, which is a NIR value. */
  int load(Variable variable, int offset) {
    Type type = variable.type;
    if (type.kind != Type.Kind.STRUCT) {
      return load(variable.number, type, offset);
    }
    in.spend(type.length);
    int chosen = b.int32(0);
    for (int i = 0; i < type.length; i++) {
      Type.Member member = type.members.get(i);
      int builtIn = decorations.find(type.id, i, Decoration.BuiltIn);
      int within = b.isub(offset, b.int32(member.naturalOffset()));
      int isInside = b.ult(within, b.int32(member.type().naturalBytes));
      if (!b.nir().isConstant(isInside)) {
        chosen = b.bcsel(isInside, load(builtIn, member.type(), within), chosen);
      } else if (b.nir().bits(isInside) != 0) {
        return load(builtIn, member.type(), within);
      }
    }
    return chosen;
  }

  private int load(int builtIn, Type type, int offset) {
    int components = components(builtIn);
    in.require(
        type.letter == 'i'
            && type.scalars == components
            && (type.width == Integer.SIZE || (type.width == Long.SIZE && types.areKernels())),
        "the built-in variable has the wrong type");
    int bytes = type.width / Byte.SIZE;
    if (b.nir().isConstant(offset)) {
      return b.zeroResized(
          type.width,
          component(builtIn, (int) Math.min(b.nir().bits(offset) / bytes, components - 1)));
    }
    int chosen = component(builtIn, 0);
    for (int i = 1; i < components; i++) {
      chosen = b.bcsel(b.ieq(offset, b.int32(bytes * i)), component(builtIn, i), chosen);
    }
    return b.zeroResized(type.width, chosen);
  }

  int components(int builtIn) {
    return switch (builtIn) {
      case BuiltIn.NumWorkgroups,
          BuiltIn.WorkgroupSize,
          BuiltIn.WorkgroupId,
          BuiltIn.LocalInvocationId,
          BuiltIn.GlobalInvocationId ->
          3;
      case BuiltIn.SubgroupEqMask,
          BuiltIn.SubgroupGeMask,
          BuiltIn.SubgroupGtMask,
          BuiltIn.SubgroupLeMask,
          BuiltIn.SubgroupLtMask ->
          4;
      case BuiltIn.LocalInvocationIndex,
          BuiltIn.SubgroupSize,
          BuiltIn.NumSubgroups,
          BuiltIn.SubgroupId,
          BuiltIn.SubgroupLocalInvocationId,
          BuiltIn.DeviceIndex ->
          1;
      default -> throw in.unsupported("the built-in variable", BuiltIn.name(builtIn), builtIn);
    };
  }

  int component(int builtIn, int index) {
    return switch (builtIn) {
      case BuiltIn.NumWorkgroups -> b.workgroupCount(Axis.X_AXIS + index);
      case BuiltIn.WorkgroupSize -> b.int32(size[index]);
      case BuiltIn.WorkgroupId -> b.workgroupId(Axis.X_AXIS + index);
      case BuiltIn.LocalInvocationId -> localId(index);
      case BuiltIn.GlobalInvocationId -> withinAxis(b.workgroupId(Axis.X_AXIS + index), index);
      case BuiltIn.LocalInvocationIndex -> localIndex();
      case BuiltIn.SubgroupSize -> b.int32(waveSize);
      case BuiltIn.NumSubgroups -> b.int32((count() + waveSize - 1) / waveSize);
      case BuiltIn.SubgroupId ->
          isOneWave() ? b.int32(0) : b.udiv(b.readFirstLane(localIndex()), b.int32(waveSize));
      case BuiltIn.SubgroupLocalInvocationId -> b.subgroupLane();
      case BuiltIn.DeviceIndex -> b.int32(0);
      default -> wordOfMask(laneMask(builtIn), index);
    };
  }

  final int localId(int axis) {
    return size[axis] == 1 ? b.int32(0) : b.localId(Axis.X_AXIS + axis);
  }

  /** This invocation's position, after {@code runs} whole runs along an axis. */
  private int withinAxis(int runs, int axis) {
    return size[axis] == 1 ? runs : b.iadd(b.imul(runs, b.int32(size[axis])), localId(axis));
  }

  int localIndex() {
    if (size[1] * size[2] == 1) {
      return localId(0);
    }
    return withinAxis(size[2] == 1 ? localId(1) : withinAxis(localId(2), 1), 0);
  }

  private int laneMask(int builtIn) {
    long ofFirstLane =
        switch (builtIn) {
          case BuiltIn.SubgroupEqMask -> 1;
          case BuiltIn.SubgroupGeMask, BuiltIn.SubgroupLtMask -> -1;
          default -> -2;
        };
    int mask = b.ishl(b.constant(waveSize, ofFirstLane), b.subgroupLane());
    return builtIn == BuiltIn.SubgroupLtMask || builtIn == BuiltIn.SubgroupLeMask
        ? b.inot(mask)
        : mask;
  }

  /** One of the four words that SPIR-V has for a mask of lanes. */
  int wordOfMask(int mask, int index) {
    if (32 * index >= waveSize) {
      return b.int32(0);
    }
    return waveSize == 32 ? mask : b.dword(mask, index);
  }
}
