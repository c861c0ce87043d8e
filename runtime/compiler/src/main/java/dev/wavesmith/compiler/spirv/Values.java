package dev.wavesmith.compiler.spirv;

import dev.wavesmith.CompileException;
import dev.wavesmith.compiler.flow.Dominators;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What each SPIR-V value is in NIR: a run of scalars in one list, or a {@link Pointer}. An
 * instruction pushes the scalars of its result and then defines it. Every use is checked to be
 * dominated by its definition.
 */
final class Values {
  /** Stands for the scalars of a constant that is too large to be spelled out. */
  static final int TOO_LARGE = -1;

  /** Stands for the scalars of a logical pointer, which are only made where it is used as data. */
  private static final int NOT_ENCODED = -2;

  private final Instruction in;
  private final NirBuilder b;
  private final IntList scalars = new IntList();
  private final IntList defined = new IntList();

  // By id
  private @Nullable Type[] types = new Type[0];
  private @Nullable Pointer[] pointers = new Pointer[0];
  private int[] firsts = new int[0];
  private int[] visibleFrom = new int[0];
  private int[] visibleUntil = new int[0];

  // The current block dominates the blocks with these numbers, the first being its own.
  private int here;
  private int dominatedUntil;

  /** Null until the declarations are read. */
  private @Nullable PointerEncoding variablePointers;

  Values(Instruction in, NirBuilder b) {
    this.in = in;
    this.b = b;
  }

  void reset() {
    while (!defined.isEmpty()) {
      types[defined.removeLast()] = null;
    }
    scalars.clear();
    variablePointers = null;
    if (types.length < in.bound()) {
      int capacity = in.bound() + in.bound() / 4;
      types = new Type[capacity];
      pointers = new Pointer[capacity];
      firsts = new int[capacity];
      visibleFrom = new int[capacity];
      visibleUntil = new int[capacity];
    }
    enterBlock(0, Integer.MAX_VALUE);
  }

  void encodePointersWith(PointerEncoding encoding) {
    variablePointers = encoding;
  }

  /** Takes the block's numbers from {@link Dominators}, made distinct across the module. */
  void enterBlock(int number, int firstNotDominated) {
    here = number;
    dominatedUntil = firstNotDominated;
  }

  int definedCount() {
    return defined.size();
  }

  /** Where the next scalar will be pushed. */
  int top() {
    return scalars.size();
  }

  /** Drops the values of an inlined call, so that the callee can be read again. */
  void forgetSince(int definedCount, int top) {
    while (defined.size() > definedCount) {
      int id = defined.removeLast();
      types[id] = null;
      in.forget(id);
    }
    scalars.truncate(top);
  }

  // Uses

  /** Whether the id has a value that is made of numbers. */
  boolean isData(int id) {
    Type type = types[id];
    return type != null && type.isData && firsts[id] != TOO_LARGE;
  }

  Type typeOf(int id) {
    Type type = types[id];
    if (type == null) {
      throw in.invalid("%" + id + " is not a value that is defined before");
    }
    if (here < visibleFrom[id] || here >= visibleUntil[id]) {
      throw in.invalid("the definition of %" + id + " does not dominate this use");
    }
    return type;
  }

  /** Where the scalars of a value start, after checking its type. A pointer's may be pushed now. */
  int first(int id, Type expected) {
    if (!typeOf(id).isSame(expected)) {
      throw wrongType(id, "of type %" + expected.id);
    }
    return firsts[id] >= 0 ? firsts[id] : spellOut(id);
  }

  private int spellOut(int id) {
    if (firsts[id] == TOO_LARGE) {
      throw tooLarge();
    }
    requireData(typeOf(id));
    int first = top();
    encoding().encode(pointerSlot(id));
    return first;
  }

  private PointerEncoding encoding() {
    return Objects.requireNonNull(variablePointers);
  }

  int first(int id) {
    return first(id, typeOf(id));
  }

  int at(int position) {
    return scalars.get(position);
  }

  /** A scalar integer of any width. */
  int integer(int id) {
    if (!typeOf(id).isScalar('i')) {
      throw wrongType(id, "an integer");
    }
    return at(firsts[id]);
  }

  /** A scalar integer, taken as unsigned and brought to 32 bits. */
  int word(int id) {
    return b.zeroResized(32, integer(id));
  }

  int condition(int id) {
    if (!typeOf(id).isScalar('b')) {
      throw wrongType(id, "a boolean");
    }
    return at(firsts[id]);
  }

  /** An integer constant, extended as its type says. */
  long constant(int id) {
    int value = integer(id);
    if (!b.nir().isConstant(value)) {
      throw wrongType(id, "a constant");
    }
    Type type = typeOf(id);
    long bits = b.nir().bits(value);
    return type.signed ? Bits.signExtend(bits, type.width) : bits;
  }

  Pointer pointer(int id) {
    if (typeOf(id).kind != Type.Kind.POINTER) {
      throw wrongType(id, "a pointer");
    }
    Type type = typeOf(id);
    if (firsts[id] != NOT_ENCODED && !type.isAddress()) {
      encoding().decode(type, firsts[id], pointerSlot(id));
    }
    return pointerSlot(id);
  }

  CompileException wrongType(int id, String expected) {
    return in.invalid("%" + id + " must be " + expected);
  }

  CompileException tooLarge() {
    return in.invalid("a value has more components than the limit of " + Limits.COMPOSITE_SCALARS);
  }

  /** Checks that values of a type can be spelled out as scalars. */
  void requireData(Type type) {
    if (type.kind == Type.Kind.POINTER && !type.isData) {
      throw in.unsupported("a variable pointer outside storage buffers and shared memory");
    }
    in.require(type.isData, "the type must have a size and be made of numbers");
    if (type.scalars > Limits.COMPOSITE_SCALARS) {
      throw tooLarge();
    }
  }

  // Definitions

  void push(int scalar) {
    if (scalars.add(scalar) == Limits.STORED_SCALARS) {
      throw in.invalid(
          "the values have more components in all than the limit of " + Limits.STORED_SCALARS);
    }
  }

  /** Changes every value that has the scalar at this position. */
  void replace(int position, int scalar) {
    scalars.set(position, scalar);
  }

  void pushCopies(int first, int count) {
    in.spend(count);
    for (int i = 0; i < count; i++) {
      push(at(first + i));
    }
  }

  /** The result of the current instruction is the scalars that were pushed last. */
  void defineResult(Type type) {
    defineResult(type, top() - type.scalars);
  }

  void defineResult(Type type, int first) {
    int id = in.resultId();
    define(id, type, first);
    if (type.isAddress()) {
      pointerSlot(id).pointAt(type.element, at(first));
    } else if (type.kind == Type.Kind.POINTER) {
      requireData(type);
    }
  }

  void defineScalar(Type type, int scalar) {
    push(scalar);
    defineResult(type);
  }

  /**
   * Defines the result as a pointer, for the caller to fill in. An address must be pushed first.
   */
  Pointer definePointer(Type type) {
    define(in.resultId(), type, type.isAddress() ? top() - 1 : NOT_ENCODED);
    return pointerSlot(in.resultId());
  }

  /** The result is another name of a value, whose type and visibility the caller has checked. */
  void defineCopy(Type type, int source) {
    define(in.resultId(), type, firsts[source]);
    if (type.kind == Type.Kind.POINTER) {
      pointerSlot(in.resultId()).copy(pointerSlot(source));
    }
  }

  private void define(int id, Type type, int first) {
    in.define(id);
    defined.add(id);
    types[id] = type;
    firsts[id] = first;
    visibleFrom[id] = here;
    visibleUntil[id] = dominatedUntil;
  }

  private Pointer pointerSlot(int id) {
    Pointer pointer = pointers[id];
    if (pointer == null) {
      pointer = new Pointer();
      pointers[id] = pointer;
    }
    return pointer;
  }
}
