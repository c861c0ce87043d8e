package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Elf;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.ElfFile.Symbol;
import dev.wavesmith.generated.machine.Targets;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An AMDHSA code object, read as a loader reads it. */
public final class CodeObjectFile {
  private final List<Kernel> kernels;

  /** Throws {@link DecodeException} for a damaged file or an unknown processor. */
  public CodeObjectFile(byte[] bytes) {
    ElfFile elf = new ElfFile(bytes);
    String processor = processor(elf);
    try {
      Image image = new Image(elf);
      Map<String, Symbol> symbols = elf.symbols();
      ByteBuffer note =
          elf.note(Elf.METADATA_NOTE)
              .orElseThrow(() -> new DecodeException("the code object has no metadata"));
      kernels =
          Metadata.read(note).stream()
              .map(metadata -> kernel(processor, metadata, image, symbols))
              .toList();
    } catch (IndexOutOfBoundsException e) {
      throw new DecodeException("the code object is cut short, or an offset in it is wrong", e);
    }
    if (kernels.isEmpty()) {
      throw new DecodeException("the code object has no kernel");
    }
  }

  public static boolean isElf(byte[] bytes) {
    return ElfFile.hasMagic(bytes);
  }

  /** The little-endian dwords of some code. */
  public static int[] dwords(ByteBuffer code) {
    if (code.remaining() % Integer.BYTES != 0) {
      throw new DecodeException(
          "code is made of dwords, but this has " + code.remaining() + " bytes");
    }
    int[] dwords = new int[code.remaining() / Integer.BYTES];
    code.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(dwords);
    return dwords;
  }

  /** At least one. */
  public List<Kernel> kernels() {
    return kernels;
  }

  /** Throws {@link DecodeException} if there is none of that name. */
  public Kernel kernel(String name) {
    return kernels.stream()
        .filter(kernel -> kernel.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new DecodeException(
                    "the code object has no kernel '%s', only %s"
                        .formatted(name, kernels.stream().map(Kernel::name).toList())));
  }

  private static String processor(ElfFile elf) {
    for (String processor : Targets.processors()) {
      Hardware hardware =
          InstructionSet.of(processor, Targets.waveSizes(processor).get(0)).hardware();
      if (elf.machine() == hardware.entry("elf", "machine")
          && TargetId.namesProcessor(elf.flags(), hardware)) {
        return processor;
      }
    }
    throw new DecodeException(
        "the ELF file (machine %d, flags 0x%x) is for none of the processors %s"
            .formatted(elf.machine(), elf.flags(), Targets.processors()));
  }

  private static Kernel kernel(
      String processor, Metadata metadata, Image image, Map<String, Symbol> symbols) {
    if (!Targets.waveSizes(processor).contains(metadata.waveSize())) {
      throw new DecodeException(
          "the kernel '%s' has waves of %d lanes, which the definitions of %s lack"
              .formatted(metadata.name(), metadata.waveSize(), processor));
    }
    InstructionSet isa = InstructionSet.of(processor, metadata.waveSize());
    Layout layout = isa.hardware().descriptor("kernel");
    int descriptorAddress = symbol(symbols, metadata.symbol()).address();
    byte[] descriptor = new byte[layout.bytes()];
    ByteBuffer.wrap(image.bytes()).get(descriptorAddress, descriptor);
    Symbol function = symbol(symbols, metadata.name());
    if (descriptorAddress + layout.get(descriptor, "entry_offset") != function.address()
        || function.bytes() == 0
        || function.address() < image.codeStart()
        || function.address() >= image.codeStart() + image.code().length * Integer.BYTES
        || function.address() % isa.hardware().entry("code", "alignment") != 0) {
      throw new DecodeException(
          "the descriptor of the kernel '" + metadata.name() + "' has a wrong entry point");
    }
    Objects.checkFromIndexSize(function.address(), function.bytes(), image.bytes().length);
    return new Kernel(isa, metadata, image, descriptor, function.address(), function.bytes());
  }

  private static Symbol symbol(Map<String, Symbol> symbols, String name) {
    Symbol symbol = symbols.get(name);
    if (symbol == null) {
      throw new DecodeException("the code object has no symbol '" + name + "'");
    }
    return symbol;
  }
}
