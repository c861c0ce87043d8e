package dev.wavesmith.emulator.rules;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A rule is only proved against the meanings of what it emits. So each of those instructions also
 * runs in code from LLVM, which must give the answers that plain C gives on the host.
 */
@Tag("conformance")
class EmittedMeaningsTest {
  private static final Path ROOT = Path.of(System.getProperty("wavesmith.root"));
  private final List<String> faults = new ArrayList<>();
  private final Set<String> checked = new TreeSet<>();

  @Test
  void eachRunsWithKnownAnswersOrIsTrusted(@TempDir Path folder) throws IOException {
    String wanted = "(" + System.getProperty("wavesmith.target", ".*") + ")(w\\d+)?";
    List<Target> targets =
        Definitions.check(Definitions.read(ROOT.resolve("isa-defs"))).targets().stream()
            .filter(target -> target.ownsCode() || target.id().matches(wanted))
            .toList();
    for (String source : KnownAnswers.SOURCES) {
      KnownAnswers answers = new KnownAnswers(ROOT.resolve("tests/meanings"), source, folder);
      for (Target target : targets) {
        boolean needsImages = source.equals(KnownAnswers.IMAGES);
        if (needsImages && !target.features().contains("images")) {
          continue;
        }
        byte[] more =
            needsImages
                ? KnownTexels.of(
                    InstructionSet.of(target.processor(), target.waveSize()).hardware())
                : new byte[0];
        Map<String, KnownAnswers.Case> cases = answers.cases(target.waveSize());
        for (Kernel kernel : new CodeObjectFile(answers.codeObject(target)).kernels()) {
          check(target, kernel, cases.get(kernel.name()), more);
        }
      }
    }
    assertWithMessage(String.join("\n", faults)).that(faults.size()).isEqualTo(0);

    Set<String> unchecked = new TreeSet<>();
    Set<String> trusted = new TreeSet<>();
    for (Target target : targets) {
      Set<String> emitted = emitted(target);
      assertThat(emitted).isNotEmpty();
      unchecked.addAll(emitted);
      target.contracts().entrySet().stream()
          .filter(contract -> !contract.getValue().trusted().isEmpty())
          .map(contract -> contract.getKey().name())
          .filter(emitted::contains)
          .forEach(trusted::add);
    }
    unchecked.removeAll(checked);
    assertWithMessage("instructions that need a case in tests/meanings, or a 'trusted' clause")
        .that(unchecked)
        .isEqualTo(trusted);
  }

  private void check(Target target, Kernel kernel, KnownAnswers.Case expected, byte[] more) {
    try {
      expected.check(kernel, more);
      for (int at = 0; at < kernel.code().length; at = kernel.isa().text(kernel.code(), at).end()) {
        noteInstruction(kernel, at);
      }
    } catch (DeviceFault | AssertionError fault) {
      faults.add(target.id() + ": " + expected.text() + ": " + fault.getMessage());
    }
  }

  private void noteInstruction(Kernel kernel, int at) {
    try {
      checked.add(kernel.isa().decoder().decode(kernel.code(), at).info().name());
    } catch (DecodeException notOneOfOurEncodings) {
      // It has run by the meaning of its mnemonic, on which no proof rests.
    }
  }

  /** The names of the instructions in a target's rules and roles. */
  private static Set<String> emitted(Target target) {
    Target.Selection rules = target.selection();
    Set<String> callees = new TreeSet<>();
    Stream.of(rules.scalar(), rules.vector(), rules.scc(), rules.pseudo())
        .flatMap(List::stream)
        .forEach(rule -> callees.addAll(Makers.callees(rule.body())));
    target.roles().forEach(role -> callees.addAll(Makers.callees(role.body())));
    callees.retainAll(target.instructions().stream().map(each -> each.name()).toList());
    return callees;
  }
}
