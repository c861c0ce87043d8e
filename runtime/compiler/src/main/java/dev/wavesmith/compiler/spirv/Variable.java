package dev.wavesmith.compiler.spirv;

/** The memory that a pointer leads into. */
final class Variable {
  static final int UNPLACED = -1;

  /** Stands for everything that device addresses reach. */
  static final Variable DEVICE_MEMORY = allOf(Memory.DEVICE, false);

  enum Memory {
    LOCAL,
    /** An array that only ever holds one constant. */
    TABLE,
    SHARED,
    BUFFER,
    PUSH_CONSTANT,
    DEVICE,
    /** Local variables by their address. */
    PRIVATE,
    /** Private, shared or device memory, as the address says. */
    GENERIC,
    /** The tables or device memory, as the address says. */
    CONSTANT,
    BUILT_IN,
    /** An image or a sampler. */
    HANDLE,
    /** Refused when it is used: it may belong to another entry point. */
    UNSUPPORTED
  }

  Memory memory;
  final Type type;

  /**
   * By its memory: the number of the local variable, resource, built-in or storage class, or the
   * offset in shared memory or the tables.
   */
  int number = UNPLACED;

  /** The id of its first value; 0 if it has none. */
  int initializer;

  int qualifiers;

  /** What its decoration asks for; 0 if it has none. */
  int alignment;

  /** How many arrays lie around its descriptors. */
  int descriptorLevels;

  /** Whether the code so far may read one of its descriptors. */
  boolean isUsed;

  /** Whether another variable can write the same buffer. */
  boolean hasWritableAlias;

  Variable(Memory memory, Type type) {
    this.memory = memory;
    this.type = type;
  }

  /** Stands for a whole memory, from its offset 0. */
  static Variable allOf(Memory memory, boolean isBlock) {
    Variable all = new Variable(memory, new Type(Type.Kind.VOID, 0));
    all.type.block = isBlock;
    all.number = 0;
    return all;
  }

  boolean hasExplicitLayout() {
    return memory == Memory.BUFFER
        || memory == Memory.PUSH_CONSTANT
        || memory == Memory.DEVICE
        || (memory == Memory.SHARED && type.block);
  }
}
