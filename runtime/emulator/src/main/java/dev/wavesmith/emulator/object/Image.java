package dev.wavesmith.emulator.object;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.Region;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** The loaded segments of a code object, each at its address. */
public final class Image {
  private final byte[] bytes;
  private final List<ElfFile.Relocation> relocations;
  private final ElfFile.Extent writable;
  private final int codeStart;
  private final int[] code;

  Image(ElfFile elf) {
    bytes = elf.image();
    relocations = elf.relocations();
    writable = elf.writableExtent();
    ElfFile.Extent executable = elf.executableExtent();
    codeStart = executable.address();
    code =
        CodeObjectFile.dwords(
            ByteBuffer.wrap(bytes, codeStart, executable.bytes() & -Integer.BYTES));
  }

  byte[] bytes() {
    return bytes;
  }

  /** Where {@link #code} starts. */
  public int codeStart() {
    return codeStart;
  }

  /** The code of all kernels and functions. It must not be changed. */
  public int[] code() {
    return code;
  }

  /** Maps a relocated copy, and gives its address. */
  public long load(GlobalMemory memory, Hardware hardware) {
    byte[] copy = bytes.clone();
    long base =
        memory.map(
            Region.partlyWritable("the code object", copy, writable.address(), writable.bytes()));
    Region loaded = Region.writable("the code object", copy);
    for (ElfFile.Relocation relocation : relocations) {
      if (!relocation.undefinedSymbol().isEmpty()) {
        throw new DecodeException(
            "the code object needs the symbol '%s', which it does not define"
                .formatted(relocation.undefinedSymbol()));
      }
      long value = base + relocation.target();
      switch (typeName(hardware, relocation.type())) {
        case "address", "relative" -> loaded.store(relocation.address(), Long.BYTES, value);
        case "low_half" -> loaded.store(relocation.address(), Integer.BYTES, value);
        case "high_half" ->
            loaded.store(relocation.address(), Integer.BYTES, value >>> Integer.SIZE);
        default ->
            throw new DecodeException(
                "the code object has a relocation of the unknown type " + relocation.type());
      }
    }
    return base;
  }

  private static String typeName(Hardware hardware, int type) {
    return hardware.table("relocations").entrySet().stream()
        .filter(row -> row.getValue() == type)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("");
  }
}
