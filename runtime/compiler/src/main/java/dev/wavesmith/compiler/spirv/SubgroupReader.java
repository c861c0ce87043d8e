package dev.wavesmith.compiler.spirv;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.Combine;
import dev.wavesmith.generated.spirv.GroupOperation;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.ScopeOperand;
import java.util.function.IntUnaryOperator;

/** The instructions through which the lanes of a subgroup talk. */
final class SubgroupReader extends ReaderPart {
  private final Invocation invocation;
  private final FloatControls floatControls;
  private final Packing packing;
  private final int waveSize;

  /** The index of the first operand after the scope, which the older instructions lack. */
  private int first;

  SubgroupReader(Context context, Invocation invocation, FloatControls floatControls) {
    super(context);
    this.invocation = invocation;
    this.floatControls = floatControls;
    packing = new Packing(context);
    waveSize = invocation.waveSize();
  }

  static boolean reads(int opcode) {
    return hasScope(opcode)
        || switch (opcode) {
          case Op.OpSubgroupBallotKHR,
              Op.OpSubgroupFirstInvocationKHR,
              Op.OpSubgroupAllKHR,
              Op.OpSubgroupAnyKHR,
              Op.OpSubgroupAllEqualKHR,
              Op.OpSubgroupReadInvocationKHR,
              Op.OpGroupNonUniformQuadAllKHR,
              Op.OpGroupNonUniformQuadAnyKHR ->
              true;
          default -> false;
        };
  }

  private static boolean hasScope(int opcode) {
    return (opcode >= Op.OpGroupNonUniformElect && opcode <= Op.OpGroupNonUniformQuadSwap)
        || opcode == Op.OpGroupNonUniformRotateKHR;
  }

  void read() {
    first = hasScope(in.opcode()) ? 1 : 0;
    in.require(
        first == 0 || values.constant(in.operand(0)) == ScopeOperand.Subgroup,
        "its scope must be Subgroup");
    switch (in.opcode()) {
      case Op.OpGroupNonUniformElect ->
          defineTruth(b.ieq(b.countLowerLanes(ballot(b.bool(true))), b.int32(0)));
      case Op.OpGroupNonUniformAll, Op.OpSubgroupAllKHR ->
          defineTruth(inNoLane(b.inot(condition())));
      case Op.OpGroupNonUniformAny, Op.OpSubgroupAnyKHR ->
          defineTruth(b.inot(inNoLane(condition())));
      case Op.OpGroupNonUniformQuadAllKHR -> defineTruth(b.inot(inQuad(b.inot(condition()))));
      case Op.OpGroupNonUniformQuadAnyKHR -> defineTruth(inQuad(condition()));
      case Op.OpGroupNonUniformAllEqual, Op.OpSubgroupAllEqualKHR ->
          defineTruth(inNoLane(differsFromFirstLane()));
      case Op.OpGroupNonUniformBallot, Op.OpSubgroupBallotKHR -> defineMask(ballot(condition()));
      case Op.OpGroupNonUniformInverseBallot -> defineTruth(bit(mask(first), b.subgroupLane()));
      case Op.OpGroupNonUniformBallotBitExtract -> defineTruth(bit(mask(first), laneOperand()));
      case Op.OpGroupNonUniformBallotBitCount -> defineCount(countBits(mask(first + 1)));
      case Op.OpGroupNonUniformBallotFindLSB -> defineCount(b.findLsb(mask(first)));
      case Op.OpGroupNonUniformBallotFindMSB -> defineCount(b.ufindMsb(mask(first)));
      case Op.OpGroupNonUniformBroadcastFirst, Op.OpSubgroupFirstInvocationKHR ->
          forComponents(first, b::readFirstLane);
      case Op.OpGroupNonUniformBroadcast, Op.OpSubgroupReadInvocationKHR ->
          forComponents(first, x -> b.readLane(x, laneOperand()));
      case Op.OpGroupNonUniformShuffle -> shuffle(laneOperand());
      case Op.OpGroupNonUniformShuffleUp -> shuffle(b.isub(b.subgroupLane(), laneOperand()));
      case Op.OpGroupNonUniformShuffleDown -> shuffle(b.iadd(b.subgroupLane(), laneOperand()));
      case Op.OpGroupNonUniformShuffleXor -> shuffleXor(laneOperand());
      case Op.OpGroupNonUniformQuadBroadcast -> shuffle(inCluster(laneOperand(), 4));
      case Op.OpGroupNonUniformQuadSwap -> {
        long direction = values.constant(in.operand(first + 1));
        in.require(direction >= 0 && direction <= 2, "its direction must be 0, 1 or 2");
        shuffleXor(b.int32((int) direction + 1));
      }
      case Op.OpGroupNonUniformRotateKHR ->
          shuffle(
              inCluster(
                  b.iadd(b.subgroupLane(), laneOperand()),
                  in.operandCount() > 3 ? clusterSize() : waveSize));
      default -> combine(Op.value(in.opcode()));
    }
  }

  private int condition() {
    return values.condition(in.operand(first));
  }

  private int laneOperand() {
    return values.word(in.operand(first + 1));
  }

  private int clusterSize() {
    long size = values.constant(in.operand(3));
    in.require(size > 0 && Long.bitCount(size) == 1, "its cluster size must be a power of two");
    return (int) Math.min(size, waveSize);
  }

  // Votes and masks

  private int ballot(int condition) {
    return b.ballot(waveSize, condition);
  }

  private int inNoLane(int condition) {
    return b.ieq(ballot(condition), b.constant(waveSize, 0));
  }

  private int inQuad(int condition) {
    int fromQuadOn = b.ushr(ballot(condition), b.iand(b.subgroupLane(), b.int32(-4)));
    return b.ine(b.iand(b.zeroResized(32, fromQuadOn), b.int32(0b1111)), b.int32(0));
  }

  private int differsFromFirstLane() {
    Type type = operandType(first);
    requireTypes(type.isScalarOrVector());
    floatControls.apply(true);
    int differs = Nir.NONE;
    for (int i = 0; i < type.scalars; i++) {
      int own = asInteger(values.at(operand(first, type) + i));
      int other = b.readFirstLane(own);
      int here = type.letter == 'f' ? b.fneu(own, other) : b.ine(own, other);
      differs = differs == Nir.NONE ? here : b.ior(differs, here);
    }
    return differs;
  }

  /** The part of a four-word operand that has a bit for each lane. */
  private int mask(int index) {
    requireTypes(operandType(index).isWords(4));
    return packing.join(values.first(in.operand(index)), waveSize);
  }

  private int bit(int mask, int lane) {
    return b.ine(b.iand(b.zeroResized(32, b.ushr(mask, lane)), b.int32(1)), b.int32(0));
  }

  private int countBits(int mask) {
    return switch (in.literalOperand(first)) {
      case GroupOperation.Reduce -> b.bitCount(mask);
      case GroupOperation.ExclusiveScan -> b.countLowerLanes(mask);
      case GroupOperation.InclusiveScan ->
          b.iadd(b.countLowerLanes(mask), b.b2i(32, bit(mask, b.subgroupLane())));
      default -> throw unsupportedOperation();
    };
  }

  private void defineTruth(int truth) {
    requireTypes(types.result().isScalar('b'));
    values.defineScalar(types.result(), truth);
  }

  private void defineCount(int count) {
    requireTypes(types.result().isScalar('i'));
    values.defineScalar(types.result(), b.signResized(types.result().width, count));
  }

  private void defineMask(int mask) {
    requireTypes(types.result().isWords(4));
    for (int i = 0; i < 4; i++) {
      values.push(invocation.wordOfMask(mask, i));
    }
    values.defineResult(types.result());
  }

  // Moving and combining values

  /** The lane of this one's cluster that the low bits of an index name. */
  private int inCluster(int index, int size) {
    return b.ior(b.iand(b.subgroupLane(), b.int32(-size)), b.iand(index, b.int32(size - 1)));
  }

  private void shuffle(int from) {
    forComponents(first, x -> b.shuffle(x, from));
  }

  private void shuffleXor(int distance) {
    if (b.nir().isConstant(distance) && b.nir().bits(distance) < 32) {
      forComponents(first, x -> b.shuffleXor(x, (int) b.nir().bits(distance)));
    } else {
      shuffle(b.ixor(b.subgroupLane(), distance));
    }
  }

  private void combine(int how) {
    boolean logical = in.opcode() >= Op.OpGroupNonUniformLogicalAnd;
    requireTypes(
        types.result().letter == (logical ? 'b' : AtomicReader.combinesFloats(how) ? 'f' : 'i'));
    IntUnaryOperator across =
        (how == Combine.BY_FADD || how == Combine.BY_FMUL)
                && floatModes.roundsTowardZero(types.result().width)
            ? towardZero(how)
            : inAnyOrder(how);
    forComponents(
        first + 1,
        types.result().letter == 'f'
            ? x -> floatModes.flushed(across.applyAsInt(floatModes.flushed(x)))
            : across);
  }

  private IntUnaryOperator inAnyOrder(int how) {
    return switch (in.literalOperand(first)) {
      case GroupOperation.Reduce -> x -> b.reduce(x, how);
      case GroupOperation.InclusiveScan -> x -> b.inclusiveScan(x, how);
      case GroupOperation.ExclusiveScan -> x -> b.exclusiveScan(x, how);
      case GroupOperation.ClusteredReduce -> x -> reduceCluster(x, how, clusterSize());
      default -> throw unsupportedOperation();
    };
  }

  private IntUnaryOperator towardZero(int how) {
    floatControls.apply(false);
    int operation = in.literalOperand(first);
    int size = operation == GroupOperation.ClusteredReduce ? clusterSize() : waveSize;
    int start = b.iand(b.subgroupLane(), b.int32(-size));
    int limit =
        switch (operation) {
          case GroupOperation.Reduce, GroupOperation.ClusteredReduce ->
              b.iadd(start, b.int32(size));
          case GroupOperation.InclusiveScan -> b.iadd(b.subgroupLane(), b.int32(1));
          case GroupOperation.ExclusiveScan -> b.subgroupLane();
          default -> throw unsupportedOperation();
        };
    return x -> b.lanesTowardZero(x, how, start, limit);
  }

  private int reduceCluster(int x, int how, int size) {
    return size == 1 ? x : size == waveSize ? b.reduce(x, how) : b.reduceCluster(x, how, size);
  }

  private UnsupportedFeatureException unsupportedOperation() {
    int operation = in.literalOperand(first);
    return in.unsupported("the group operation", GroupOperation.name(operation), operation);
  }

  private void forComponents(int index, IntUnaryOperator acrossLanes) {
    Type type = types.result();
    requireTypes(type.isScalarOrVector());
    for (int i = 0; i < type.scalars; i++) {
      int result = acrossLanes.applyAsInt(asInteger(values.at(operand(index, type) + i)));
      values.push(type.letter == 'b' ? b.ine(result, b.int32(0)) : result);
    }
    values.defineResult(type);
  }

  private int asInteger(int value) {
    return b.nir().width(value) == 1 ? b.b2i(32, value) : value;
  }
}
