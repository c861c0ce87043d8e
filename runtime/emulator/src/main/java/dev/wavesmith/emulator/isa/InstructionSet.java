package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.assembly.Dialect;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.tools.Toolbox;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.machine.Targets;
import dev.wavesmith.generated.tools.Toolboxes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A target with its generated tools. It is immutable, and loaded once. */
public record InstructionSet(Target target, Toolbox toolbox, Decoder decoder) {
  private record Key(String processor, int waveSize) {}

  private static final Map<Key, InstructionSet> LOADED = new ConcurrentHashMap<>();

  private static final Map<Key, Dialect> DIALECTS = new ConcurrentHashMap<>();

  private static final Map<Key, Repertoire> REPERTOIRES = new ConcurrentHashMap<>();

  /** Throws {@link IllegalArgumentException} if there is no such target. */
  public static InstructionSet of(String processor, int waveSize) {
    return LOADED.computeIfAbsent(new Key(processor, waveSize), InstructionSet::load);
  }

  private static InstructionSet load(Key key) {
    Target target = Targets.load(key.processor(), key.waveSize());
    Toolbox toolbox = Toolboxes.load(key.processor(), key.waveSize());
    return new InstructionSet(
        target,
        toolbox,
        new Decoder(
            target.hardware(),
            target.parameters().sgprAlignment(),
            target.parameters().vgprAlignment(),
            toolbox.forms()));
  }

  /** The assembly language, which is unpacked when it is first needed. */
  public Dialect dialect() {
    return DIALECTS.computeIfAbsent(
        new Key(hardware().processor(), hardware().waveSize()),
        key -> Dialect.unpack(Toolboxes.dialect(key.processor(), key.waveSize())));
  }

  /** The meanings by mnemonic, which are loaded when they are first needed. */
  public Repertoire repertoire() {
    return REPERTOIRES.computeIfAbsent(
        new Key(hardware().processor(), hardware().waveSize()),
        key ->
            new Repertoire(
                hardware(), Toolboxes.mnemonicMeanings(key.processor(), key.waveSize())));
  }

  /** The text of the instruction at a dword of some code; null if no mnemonic has its bits. */
  public @Nullable InstructionText text(int[] code, int start) {
    return InstructionText.of(dialect(), hardware().waveSize(), code, start);
  }

  public Hardware hardware() {
    return target.hardware();
  }
}
