package dev.wavesmith.generator.probe;

import dev.wavesmith.core.assembly.Dialect;
import dev.wavesmith.core.assembly.InstructionReader;
import dev.wavesmith.core.assembly.TextForm;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.Spelling;
import dev.wavesmith.generator.tools.DialectPacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Tries spellings out with Wavesmith's own assembler, many at a time. */
final class Trials {
  private final Assembly assembly;
  private final int waveSize;
  private final List<Spelling> spellings = new ArrayList<>();
  private final List<Consumer<Predicate<Sample>>> users = new ArrayList<>();

  Trials(Assembly assembly, int waveSize) {
    this.assembly = assembly;
    this.waveSize = waveSize;
  }

  /** The user will get a test of whether the spelling gives a sample LLVM's code. */
  void add(Spelling spelling, Consumer<Predicate<Sample>> user) {
    spellings.add(spelling);
    users.add(user);
  }

  void run() {
    Dialect dialect = Dialect.unpack(DialectPacker.pack(assembly, spellings));
    InstructionReader reader = new InstructionReader(dialect, waveSize);
    List<TextForm> forms = dialect.forms();
    for (int i = 0; i < forms.size(); i++) {
      TextForm form = forms.get(i);
      users
          .get(i)
          .accept(sample -> Arrays.equals(reader.readAs(sample.text(), form), sample.words()));
    }
    spellings.clear();
    users.clear();
  }
}
