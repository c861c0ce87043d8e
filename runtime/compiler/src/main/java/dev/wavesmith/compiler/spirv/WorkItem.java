package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.nir.KernelSignature.Hidden;
import dev.wavesmith.generated.nir.Axis;
import dev.wavesmith.generated.spirv.BuiltIn;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The built-in variables of a kernel, whose last workgroup along an axis may be smaller. */
final class WorkItem extends Invocation {
  private static final int AXES = 3;

  private final KernelParameters parameters;

  WorkItem(Context context, List<Integer> largestSize, int waveSize, KernelParameters parameters) {
    super(context, largestSize, waveSize);
    this.parameters = parameters;
  }

  @Override
  int components(int builtIn) {
    return switch (builtIn) {
      case BuiltIn.NumWorkgroups,
          BuiltIn.WorkgroupSize,
          BuiltIn.EnqueuedWorkgroupSize,
          BuiltIn.WorkgroupId,
          BuiltIn.LocalInvocationId,
          BuiltIn.GlobalInvocationId,
          BuiltIn.GlobalSize,
          BuiltIn.GlobalOffset ->
          AXES;
      case BuiltIn.WorkDim, BuiltIn.LocalInvocationIndex, BuiltIn.GlobalLinearId -> 1;
      default ->
          throw in.unsupported(
              "in a kernel, the built-in variable", BuiltIn.name(builtIn), builtIn);
    };
  }

  static boolean isSize(int builtIn) {
    return builtIn == BuiltIn.NumWorkgroups
        || builtIn == BuiltIn.WorkgroupSize
        || builtIn == BuiltIn.EnqueuedWorkgroupSize
        || builtIn == BuiltIn.GlobalSize;
  }

  /** A grid has fewer than 2^32 work-items along an axis, so only the offset needs more bits. */
  @Override
  int component(int builtIn, int axis) {
    return switch (builtIn) {
      case BuiltIn.NumWorkgroups -> b.iadd(wholeGroups(axis), b.umin(remainder(axis), b.int32(1)));
      case BuiltIn.WorkgroupSize -> ownSize(axis);
      case BuiltIn.EnqueuedWorkgroupSize -> usualSize(axis);
      case BuiltIn.GlobalInvocationId -> b.iadd(wide(position(axis)), offset(axis));
      case BuiltIn.GlobalSize -> gridSize(axis);
      case BuiltIn.GlobalOffset -> offset(axis);
      case BuiltIn.WorkDim -> parameters.load(Hidden.GRID_DIMS, 0);
      case BuiltIn.GlobalLinearId -> linear(i -> wide(position(i)), i -> wide(gridSize(i)));
      default -> super.component(builtIn, axis);
    };
  }

  @Override
  int localIndex() {
    return linear(this::localId, this::ownSize);
  }

  /** The work-items of this workgroup. */
  int ownCount() {
    return b.imul(b.imul(ownSize(0), ownSize(1)), ownSize(2));
  }

  private int linear(IntUnaryOperator ids, IntUnaryOperator sizes) {
    int index = ids.applyAsInt(AXES - 1);
    for (int axis = AXES - 2; axis > -1; axis--) {
      index = b.iadd(b.imul(index, sizes.applyAsInt(axis)), ids.applyAsInt(axis));
    }
    return index;
  }

  private int wide(int word) {
    return b.u2u(Long.SIZE, word);
  }

  private int wholeGroups(int axis) {
    return parameters.load(Hidden.BLOCK_COUNT, axis);
  }

  private int remainder(int axis) {
    return parameters.load(Hidden.REMAINDER, axis);
  }

  private int offset(int axis) {
    return parameters.load(Hidden.GLOBAL_OFFSET, axis);
  }

  private int usualSize(int axis) {
    return parameters.signature().hasFixedSize()
        ? b.int32(size[axis])
        : parameters.load(Hidden.GROUP_SIZE, axis);
  }

  private int ownSize(int axis) {
    int isWhole = b.ult(b.workgroupId(Axis.X_AXIS + axis), wholeGroups(axis));
    return b.bcsel(isWhole, usualSize(axis), remainder(axis));
  }

  private int gridSize(int axis) {
    return b.iadd(b.imul(wholeGroups(axis), usualSize(axis)), remainder(axis));
  }

  private int position(int axis) {
    return b.iadd(b.imul(b.workgroupId(Axis.X_AXIS + axis), usualSize(axis)), localId(axis));
  }
}
