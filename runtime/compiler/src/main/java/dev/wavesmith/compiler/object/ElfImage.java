package dev.wavesmith.compiler.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.core.machine.Hardware;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The shared ELF file of some kernels.
 *
 * <p>It has three loaded segments: read-only data from the file's start, the code, and the dynamic
 * section. Each is loaded a page further from its file offset than the one before, so that no two
 * share a page. The kernel descriptors and then the tables end the first segment. The first
 * kernel's tables come last, which makes their distance from the code independent of all later
 * kernels.
 */
final class ElfImage {
  private static final int PAGE = 0x1000;
  private static final int DATA_ALIGNMENT = 64;
  private static final int SEGMENTS = 5;
  private static final int NOTE_HEADER_BYTES = 20;
  private static final int DYNAMIC_ENTRY_BYTES = 16;
  private static final int DYNAMIC_BYTES = 6 * DYNAMIC_ENTRY_BYTES;

  private static final int GLOBAL_FUNCTION = 0x12;
  private static final int GLOBAL_OBJECT = 0x11;
  private static final int PROTECTED = 3;

  // Flags of a section.
  private static final int WRITABLE = 1;
  private static final int LOADED = 2;
  private static final int EXECUTABLE = 4;

  // Tags of the dynamic section.
  private static final int HASH_TAG = 4;
  private static final int STRINGS_TAG = 5;
  private static final int SYMBOLS_TAG = 6;
  private static final int STRING_BYTES_TAG = 10;
  private static final int SYMBOL_BYTES_TAG = 11;

  // Section numbers, as in SECTION_NAMES.
  private static final int DYNSYM = 2;
  private static final int DYNSTR = 4;
  private static final int RODATA = 5;
  private static final int TEXT = 6;
  private static final int STRTAB = 9;
  private static final int SECTIONS = 11;
  private static final byte[] SECTION_NAMES =
      "\0.note\0.dynsym\0.hash\0.dynstr\0.rodata\0.text\0.dynamic\0.symtab\0.strtab\0.shstrtab\0"
          .getBytes(UTF_8);

  private final Hardware hardware;
  private final List<FinishedKernel> kernels;
  private final byte[] metadata;
  private final byte[] names;
  private final int symbolBytes;
  private final int hashBytes;
  private final int codeBytes;
  private final int descriptorBytes;
  private final int codeAlignment;
  private final int stringBytes;
  private final ByteBuffer out;

  // File offsets.
  private final int note = Elf.HEADER_BYTES + SEGMENTS * Elf.SEGMENT_BYTES;
  private final int noteEnd;
  private final int dynsym;
  private final int hash;
  private final int dynstr;
  private final int rodata;
  private final int text;
  private final int dynamic;
  private final int symtab;
  private final int strtab;
  private final int shstrtab;
  private final int sectionHeaders;

  private int nextSectionName = 1;

  ElfImage(Hardware hardware, List<FinishedKernel> kernels, byte[] metadata) {
    this.hardware = hardware;
    this.kernels = kernels;
    this.metadata = metadata;
    descriptorBytes = hardware.descriptor("kernel").bytes();
    codeAlignment = hardware.entry("code", "alignment");
    StringBuilder strings = new StringBuilder("\0");
    int dataBytes = 0;
    int codeEnd = 0;
    for (FinishedKernel kernel : kernels) {
      String name = kernel.shader.name();
      strings.append(name).append('\0').append(name).append(Elf.DESCRIPTOR_SUFFIX).append('\0');
      dataBytes += descriptorBytes + tableBytes(kernel);
      codeEnd = Elf.alignUp(codeEnd, codeAlignment) + kernel.codeBytes();
    }
    names = strings.toString().getBytes(UTF_8);
    stringBytes = names.length;
    codeBytes = codeEnd;
    symbolBytes = symbols() * Elf.SYMBOL_BYTES;
    hashBytes = (3 + symbols()) * Integer.BYTES;
    noteEnd = note + NOTE_HEADER_BYTES + Elf.alignUp(metadata.length, Integer.BYTES);
    dynsym = Elf.alignUp(noteEnd, Long.BYTES);
    hash = dynsym + symbolBytes;
    dynstr = hash + hashBytes;
    text = Elf.alignUp(dynstr + stringBytes + dataBytes, codeAlignment);
    rodata = text - dataBytes;
    dynamic = Elf.alignUp(text + codeBytes, Long.BYTES);
    symtab = dynamic + DYNAMIC_BYTES;
    strtab = symtab + symbolBytes;
    shstrtab = strtab + stringBytes;
    sectionHeaders = Elf.alignUp(shstrtab + SECTION_NAMES.length, Long.BYTES);
    out =
        ByteBuffer.allocate(sectionHeaders + SECTIONS * Elf.SECTION_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** From the tables of the kernel that comes after some others to its code. */
  static int tableDistance(Hardware hardware, List<FinishedKernel> earlier, int tableBytes) {
    int distance = PAGE + Elf.alignUp(tableBytes, DATA_ALIGNMENT);
    int codeAlignment = hardware.entry("code", "alignment");
    for (FinishedKernel kernel : earlier) {
      distance += tableBytes(kernel) + Elf.alignUp(kernel.codeBytes(), codeAlignment);
    }
    return distance;
  }

  private static int tableBytes(FinishedKernel kernel) {
    return Elf.alignUp(kernel.shader.tables().limit(), DATA_ALIGNMENT);
  }

  private int symbols() {
    return 1 + 2 * kernels.size();
  }

  byte[] write(int flags) {
    writeHeader(flags);
    writeSegments();
    out.position(note).putInt(Elf.NOTE_OWNER.length() + 1).putInt(metadata.length);
    out.putInt(Elf.METADATA_NOTE).put(Elf.NOTE_OWNER.getBytes(UTF_8));
    out.put(note + NOTE_HEADER_BYTES, metadata);
    // One bucket, whose chain runs from the last symbol to the first.
    out.position(hash).putInt(1).putInt(symbols()).putInt(symbols() - 1).putInt(0);
    for (int symbol = 1; symbol < symbols(); symbol++) {
      out.putInt(symbol - 1);
    }
    writeKernels();
    writeDynamic();
    out.put(symtab, out.array(), dynsym, symbolBytes).put(dynstr, names).put(strtab, names);
    out.put(shstrtab, SECTION_NAMES);
    writeSections();
    return out.array();
  }

  private void writeHeader(int flags) {
    out.putLong(Elf.IDENTITY | (long) hardware.entry("elf", "os_abi") << 56);
    out.putLong(hardware.entry("elf", "abi_version"));
    out.putShort((short) Elf.SHARED_OBJECT).putShort((short) hardware.entry("elf", "machine"));
    out.putInt(1).putLong(0).putLong(Elf.HEADER_BYTES).putLong(sectionHeaders);
    out.putInt(flags).putShort((short) Elf.HEADER_BYTES);
    out.putShort((short) Elf.SEGMENT_BYTES).putShort((short) SEGMENTS);
    out.putShort((short) Elf.SECTION_BYTES).putShort((short) SECTIONS);
    out.putShort((short) (SECTIONS - 1));
  }

  private void writeSegments() {
    segment(Elf.LOAD_SEGMENT, Elf.READ, 0, text, PAGE);
    segment(Elf.LOAD_SEGMENT, Elf.READ | Elf.EXECUTE, text, codeBytes, PAGE);
    segment(Elf.LOAD_SEGMENT, Elf.READ | Elf.WRITE, dynamic, DYNAMIC_BYTES, PAGE);
    segment(Elf.DYNAMIC_SEGMENT, Elf.READ | Elf.WRITE, dynamic, DYNAMIC_BYTES, Long.BYTES);
    segment(Elf.NOTE_SEGMENT, Elf.READ, note, noteEnd - note, Integer.BYTES);
  }

  private void segment(int type, int flags, int offset, int bytes, int alignment) {
    out.putInt(type).putInt(flags).putLong(offset);
    out.putLong(address(offset)).putLong(address(offset));
    out.putLong(bytes).putLong(bytes).putLong(alignment);
  }

  private int address(int offset) {
    return offset + (offset < text ? 0 : offset < dynamic ? PAGE : 2 * PAGE);
  }

  private void writeKernels() {
    int name = 1;
    int code = text;
    int tables = text;
    for (int i = 0; i < kernels.size(); i++) {
      FinishedKernel kernel = kernels.get(i);
      int descriptor = rodata + i * descriptorBytes;
      hardware
          .descriptor("kernel")
          .set(kernel.descriptor, "entry_offset", address(code) - descriptor);
      tables -= tableBytes(kernel);
      out.put(descriptor, kernel.descriptor);
      out.put(tables, kernel.shader.tables(), 0, kernel.shader.tables().limit());
      out.position(code)
          .asIntBuffer()
          .put(kernel.code.words().array(), 0, kernel.code.words().size());

      int nameBytes = kernel.shader.name().getBytes(UTF_8).length + 1;
      out.position(dynsym + (1 + 2 * i) * Elf.SYMBOL_BYTES);
      out.putInt(name).put((byte) GLOBAL_FUNCTION).put((byte) PROTECTED).putShort((short) TEXT);
      out.putLong(address(code)).putLong(kernel.codeBytes());
      out.putInt(name + nameBytes).put((byte) GLOBAL_OBJECT).put((byte) 0).putShort((short) RODATA);
      out.putLong(descriptor).putLong(descriptorBytes);
      name += 2 * nameBytes + Elf.DESCRIPTOR_SUFFIX.length();
      code += Elf.alignUp(kernel.codeBytes(), codeAlignment);
    }
  }

  private void writeDynamic() {
    out.position(dynamic).putLong(SYMBOLS_TAG).putLong(dynsym);
    out.putLong(SYMBOL_BYTES_TAG).putLong(Elf.SYMBOL_BYTES);
    out.putLong(STRINGS_TAG).putLong(dynstr).putLong(STRING_BYTES_TAG).putLong(stringBytes);
    out.putLong(HASH_TAG).putLong(hash);
  }

  private void writeSections() {
    out.position(sectionHeaders + Elf.SECTION_BYTES);
    section(Elf.NOTE_SECTION, LOADED, note, noteEnd - note, 0, Integer.BYTES, 0);
    section(
        Elf.DYNAMIC_SYMBOL_SECTION,
        LOADED,
        dynsym,
        symbolBytes,
        DYNSTR,
        Long.BYTES,
        Elf.SYMBOL_BYTES);
    section(Elf.HASH_SECTION, LOADED, hash, hashBytes, DYNSYM, Integer.BYTES, Integer.BYTES);
    section(Elf.STRING_SECTION, LOADED, dynstr, stringBytes, 0, 1, 0);
    section(Elf.DATA_SECTION, LOADED, rodata, text - rodata, 0, DATA_ALIGNMENT, 0);
    section(Elf.DATA_SECTION, LOADED | EXECUTABLE, text, codeBytes, 0, codeAlignment, 0);
    section(
        Elf.DYNAMIC_SECTION,
        LOADED | WRITABLE,
        dynamic,
        DYNAMIC_BYTES,
        DYNSTR,
        Long.BYTES,
        DYNAMIC_ENTRY_BYTES);
    section(Elf.SYMBOL_SECTION, 0, symtab, symbolBytes, STRTAB, Long.BYTES, Elf.SYMBOL_BYTES);
    section(Elf.STRING_SECTION, 0, strtab, stringBytes, 0, 1, 0);
    section(Elf.STRING_SECTION, 0, shstrtab, SECTION_NAMES.length, 0, 1, 0);
  }

  private void section(
      int type, int flags, int offset, int bytes, int link, int alignment, int entryBytes) {
    int firstGlobalSymbol = entryBytes == Elf.SYMBOL_BYTES ? 1 : 0;
    out.putInt(nextSectionName).putInt(type).putLong(flags);
    out.putLong((flags & LOADED) == 0 ? 0 : address(offset)).putLong(offset).putLong(bytes);
    out.putInt(link).putInt(firstGlobalSymbol).putLong(alignment).putLong(entryBytes);
    do {
      nextSectionName++;
    } while (SECTION_NAMES[nextSectionName - 1] != 0);
  }
}
