package dev.wavesmith.emulator.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.compiler.object.Elf;
import dev.wavesmith.emulator.isa.DecodeException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a shared ELF file. An offset outside it is an {@link IndexOutOfBoundsException}. */
final class ElfFile {
  private static final int MAX_IMAGE_BYTES = 1 << 28;

  /** What the segments may take beyond the size of the file, for their zeros and gaps. */
  private static final int MAX_ADDED_BYTES = 1 << 25;

  private static final long IDENTITY_MASK = -1L >>> Byte.SIZE;

  private static final int RELOCATION_SECTION = 4;
  private static final int RELOCATION_BYTES = 24;

  // Offsets in the header.
  private static final int TYPE = 16;
  private static final int MACHINE = 18;
  private static final int SEGMENTS = 32;
  private static final int SECTIONS = 40;
  private static final int FLAGS = 48;
  private static final int SEGMENT_COUNT = 56;
  private static final int SECTION_COUNT = 60;

  /** Where a symbol lies in the loaded image. */
  record Symbol(int address, int bytes) {}

  /** A range of the loaded image. */
  record Extent(int address, int bytes) {}

  /**
   * A place in the image that holds the address of {@code target}, which counts from its start.
   *
   * @param undefinedSymbol empty unless the target lies in another file
   */
  record Relocation(int type, int address, long target, String undefinedSymbol) {}

  private record Segment(
      int type, int flags, int offset, int address, int fileBytes, int memoryBytes) {}

  private record Section(int type, int offset, int bytes, int link) {}

  private final ByteBuffer file;

  ElfFile(byte[] bytes) {
    file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < Elf.HEADER_BYTES || (file.getLong(0) & IDENTITY_MASK) != Elf.IDENTITY) {
      throw new DecodeException("this is no 64-bit little-endian ELF file");
    } else if (file.getChar(TYPE) != Elf.SHARED_OBJECT) {
      throw new DecodeException("this ELF file is not a linked code object");
    }
  }

  static boolean hasMagic(byte[] bytes) {
    return bytes.length >= Integer.BYTES
        && ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt() == (int) Elf.IDENTITY;
  }

  int machine() {
    return file.getChar(MACHINE);
  }

  int flags() {
    return file.getInt(FLAGS);
  }

  /** The loaded segments, each at its address. */
  byte[] image() {
    long end = 0;
    for (int i = 0; i < file.getChar(SEGMENT_COUNT); i++) {
      Segment segment = segment(i);
      if (segment.type() == Elf.LOAD_SEGMENT) {
        end = Math.max(end, (long) segment.address() + segment.memoryBytes());
      }
    }
    long limit = Math.min(MAX_IMAGE_BYTES, (long) file.limit() + MAX_ADDED_BYTES);
    if (end > limit) {
      throw new DecodeException(
          "the code object takes " + end + " bytes when loaded; the limit is " + limit);
    }
    byte[] image = new byte[(int) end];
    for (int i = 0; i < file.getChar(SEGMENT_COUNT); i++) {
      Segment segment = segment(i);
      if (segment.type() == Elf.LOAD_SEGMENT) {
        file.get(segment.offset(), image, segment.address(), segment.fileBytes());
      }
    }
    return image;
  }

  Extent executableExtent() {
    return extent(Elf.EXECUTE);
  }

  Extent writableExtent() {
    return extent(Elf.WRITE);
  }

  /** From the first loaded segment with a flag to the last. */
  private Extent extent(int flag) {
    int start = Integer.MAX_VALUE;
    int end = 0;
    for (int i = 0; i < file.getChar(SEGMENT_COUNT); i++) {
      Segment segment = segment(i);
      if (segment.type() == Elf.LOAD_SEGMENT && (segment.flags() & flag) != 0) {
        start = Math.min(start, segment.address());
        end = Math.max(end, segment.address() + segment.memoryBytes());
      }
    }
    return end == 0 ? new Extent(0, 0) : new Extent(start, end - start);
  }

  /** Those that are left to the loader. */
  List<Relocation> relocations() {
    List<Relocation> relocations = new ArrayList<>();
    for (int i = 0; i < file.getChar(SECTION_COUNT); i++) {
      Section section = section(i);
      if (section.type() == RELOCATION_SECTION
          && section(section.link()).type() == Elf.DYNAMIC_SYMBOL_SECTION) {
        for (int at = 0; at < section.bytes(); at += RELOCATION_BYTES) {
          relocations.add(relocation(section.offset() + at, section(section.link())));
        }
      }
    }
    return relocations;
  }

  private Relocation relocation(int at, Section symbols) {
    int number = file.getInt(at + 12);
    int symbol = symbols.offset() + size((long) number * Elf.SYMBOL_BYTES);
    boolean isUndefined = number != 0 && file.getChar(symbol + 6) == 0;
    return new Relocation(
        file.getInt(at + 8),
        sizeAt(at),
        file.getLong(symbol + 8) + file.getLong(at + 16),
        isUndefined ? string(section(symbols.link()).offset() + size(file.getInt(symbol))) : "");
  }

  /** The contents of the first note of a type. */
  Optional<ByteBuffer> note(int type) {
    for (int i = 0; i < file.getChar(SEGMENT_COUNT); i++) {
      Segment segment = segment(i);
      int end = segment.type() == Elf.NOTE_SEGMENT ? segment.offset() + segment.fileBytes() : 0;
      for (int at = segment.offset(); at < end; ) {
        int contents = at + 12 + Elf.alignUp(size(file.getInt(at)), Integer.BYTES);
        int bytes = size(file.getInt(at + 4));
        if (file.getInt(at + 8) == type) {
          return Optional.of(file.slice(contents, bytes));
        }
        at = contents + Elf.alignUp(bytes, Integer.BYTES);
      }
    }
    return Optional.empty();
  }

  /** The dynamic symbols, by name. */
  Map<String, Symbol> symbols() {
    Map<String, Symbol> symbols = new HashMap<>();
    for (int i = 0; i < file.getChar(SECTION_COUNT); i++) {
      Section section = section(i);
      int bytes = section.type() == Elf.DYNAMIC_SYMBOL_SECTION ? section.bytes() : 0;
      for (int at = section.offset(); at < section.offset() + bytes; at += Elf.SYMBOL_BYTES) {
        symbols.put(
            string(section(section.link()).offset() + size(file.getInt(at))),
            new Symbol(sizeAt(at + 8), sizeAt(at + 16)));
      }
    }
    return symbols;
  }

  private String string(int start) {
    int end = start;
    while (file.get(end) != 0) {
      end++;
    }
    return new String(file.array(), start, end - start, UTF_8);
  }

  private Segment segment(int index) {
    int at = sizeAt(SEGMENTS) + index * Elf.SEGMENT_BYTES;
    return new Segment(
        file.getInt(at),
        file.getInt(at + 4),
        sizeAt(at + 8),
        sizeAt(at + 16),
        sizeAt(at + 32),
        sizeAt(at + 40));
  }

  private Section section(int index) {
    int at = sizeAt(SECTIONS) + index * Elf.SECTION_BYTES;
    return new Section(file.getInt(at + 4), sizeAt(at + 24), sizeAt(at + 32), file.getInt(at + 40));
  }

  private int sizeAt(int at) {
    return size(file.getLong(at));
  }

  /** Small enough that the sum of a few cannot overflow. */
  private static int size(long value) {
    if (value < 0 || value > MAX_IMAGE_BYTES) {
      throw new IndexOutOfBoundsException(value);
    }
    return (int) value;
  }
}
