package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.isa.MeaningBinder;
import dev.wavesmith.emulator.isa.Modes;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.object.Kernel;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes each instruction of some code ready when it first runs. Bits that the compiler can write
 * get the meaning that its rules were proved with, and any others that of their mnemonic.
 */
final class Steps {
  private record Key(int position, Modes modes) {}

  private final InstructionSet isa;
  private final int[] code;
  private final Allotment allotment;
  private final Modes noModes;

  /** The compiler's meanings know no buffers that interleave their lanes. */
  private final boolean hasInterleavedBuffer;

  // The scalar registers that hold the modes.
  private final int flushes;
  private final int indexing;
  private final int index;
  private final int indexMask;

  /** By position, for a wave in none of the modes. */
  private final @Nullable Step[] plain;

  private final Map<Key, Step> inModes = new HashMap<>();

  Steps(Kernel kernel, Allotment allotment) {
    this.allotment = allotment;
    isa = kernel.isa();
    code = kernel.image().code();
    noModes = new Modes(0, 0, 0, allotment.vgprs());
    hasInterleavedBuffer = ScratchBase.hasDescriptor(kernel);
    Hardware hardware = isa.hardware();
    flushes = Wave.stateRegister(hardware, Wave.FLUSHES);
    indexing = Wave.stateRegister(hardware, Wave.INDEXING);
    index = Wave.indexRegister(hardware);
    indexMask = hardware.table("register_indexing").getOrDefault("index_mask", 0L).intValue();
    plain = new Step[code.length];
  }

  /** The instruction that a wave is at. */
  Step next(Wave wave) {
    int position = wave.position;
    Step step = plain[position];
    if (step == null) {
      step = prepare(position);
      plain[position] = step;
    }
    long[] sgprs = wave.sgprs;
    if (!step.isIndexed && ((sgprs[flushes] | sgprs[indexing]) == 0 || !step.heedsModes)) {
      return step;
    }
    int added = (int) sgprs[index] & (step.isIndexed ? -1 : sgprs[indexing] != 0 ? indexMask : 0);
    return inModes.computeIfAbsent(
        new Key(
            position,
            new Modes((int) sgprs[flushes], (int) sgprs[indexing], added, allotment.vgprs())),
        key -> byMnemonic(position, key.modes(), null));
  }

  private Step prepare(int position) {
    Decoded decoded;
    try {
      decoded = isa.decoder().decode(code, position);
      EncodingLimits.check(isa, decoded);
    } catch (DecodeException | DeviceFault problem) {
      return byMnemonic(position, noModes, problem);
    }
    InstructionInfo info = decoded.info();
    // Only the text says how many registers such an operand has.
    if (IntStream.range(0, info.operandCount()).anyMatch(i -> info.has(i, InstructionInfo.SOME))) {
      return byMnemonic(position, noModes, null);
    } else if (hasInterleavedBuffer && info.isIn(InstructionClass.BUFFER_MEMORY)) {
      InstructionText text = isa.text(code, position);
      List<Bound> general =
          text == null ? List.of() : MeaningBinder.bind(isa.repertoire(), text, noModes);
      if (!general.isEmpty()) {
        return new Step(isa, general, decoded.end(), allotment);
      }
    }
    return new Step(isa, List.of(Bound.of(decoded)), decoded.end(), allotment);
  }

  /** {@code problem} is why the bits are none of the compiler's encodings. */
  private Step byMnemonic(int position, Modes modes, @Nullable RuntimeException problem) {
    InstructionText text = isa.text(code, position);
    boolean isValid = text != null && text.problem() == null;
    if (text != null && isValid) {
      List<Bound> halves = MeaningBinder.bind(isa.repertoire(), text, modes);
      if (!halves.isEmpty()) {
        return new Step(isa, halves, text.end(), allotment);
      }
    }
    throw new DeviceFault(
        problem != null && (!isValid || problem instanceof DeviceFault)
            ? String.valueOf(problem.getMessage())
            : "the definitions give %s no meaning with these operands and modifiers"
                .formatted(text == null ? "it" : text.form().name()));
  }
}
