package dev.wavesmith.compiler.object;

/** The numbers of 64-bit little-endian ELF that code objects use. */
public final class Elf {
  /** The first four bytes, then the class, the byte order and the version. */
  public static final long IDENTITY = 0x01_01_02_464c457fL;

  public static final int HEADER_BYTES = 64;
  public static final int SEGMENT_BYTES = 56;
  public static final int SECTION_BYTES = 64;
  public static final int SYMBOL_BYTES = 24;

  public static final int SHARED_OBJECT = 3;

  public static final int LOAD_SEGMENT = 1;
  public static final int DYNAMIC_SEGMENT = 2;
  public static final int NOTE_SEGMENT = 4;

  public static final int DATA_SECTION = 1;
  public static final int SYMBOL_SECTION = 2;
  public static final int STRING_SECTION = 3;
  public static final int HASH_SECTION = 5;
  public static final int DYNAMIC_SECTION = 6;
  public static final int NOTE_SECTION = 7;
  public static final int DYNAMIC_SYMBOL_SECTION = 11;

  // Flags of a segment.
  public static final int EXECUTE = 1;
  public static final int WRITE = 2;
  public static final int READ = 4;

  public static final String NOTE_OWNER = "AMDGPU";
  public static final int METADATA_NOTE = 32;

  /** Follows a kernel's name in that of its descriptor's symbol. */
  public static final String DESCRIPTOR_SUFFIX = ".kd";

  private Elf() {}

  /** Rounds up to a multiple of a power of two. */
  public static int alignUp(int value, int alignment) {
    return (value + alignment - 1) & -alignment;
  }
}
