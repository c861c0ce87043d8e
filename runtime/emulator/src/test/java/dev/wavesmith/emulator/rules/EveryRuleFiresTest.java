package dev.wavesmith.emulator.rules;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each rule fires in a shader whose code gives the values that the interpreter gives. */
class EveryRuleFiresTest {
  private static final Path ROOT = Path.of(System.getProperty("wavesmith.root", "."));
  private static final String FIRES = "// fires ";
  private static final int FEW = 2;
  private static final int MANY = 200;
  private static final int FAULTS_SHOWN = 3;

  private static Model model() throws IOException {
    return Definitions.check(Definitions.read(ROOT.resolve("isa-defs")));
  }

  /** A rule that several targets share is sought on each only until it has fired on one. */
  @Test
  void everyRuleFiresAndGivesTheRightValues() throws IOException {
    Model model = model();
    Set<String> fired = new HashSet<>();
    Set<String> unfired = new TreeSet<>();
    for (Target target : model.targets().stream().filter(Target::ownsCode).toList()) {
      RuleSearch search = new RuleSearch(model, target);
      search.fired.addAll(fired);
      runWrittenShaders(search);
      for (String name : search.unfired()) {
        seekBothWays(search, name, FEW, true);
      }
      for (String name : search.unfired()) {
        seekBothWays(search, name, search.isFallback(name) ? MANY / 10 : MANY, true);
        if (!search.fired.contains(name) && search.isFallback(name)) {
          seekBothWays(search, name, MANY, false);
        }
      }
      requireNoFaults(search);
      fired.addAll(search.fired);
      unfired.addAll(search.unfired());
    }
    unfired.removeAll(fired);
    assertWithMessage("rules that nothing fires: they are dead, or need a shader in tests/rules")
        .that(unfired)
        .isEmpty();
  }

  @Test
  @Tag("conformance")
  void everyInstanceOnEveryTargetGivesTheRightValues() throws IOException {
    Model model = model();
    long seeds = Long.getLong("wavesmith.ruleRounds", 1);
    String wanted = "(" + System.getProperty("wavesmith.target", ".*") + ")(w\\d+)?";
    List<Target> targets = model.targets().stream().filter(t -> t.id().matches(wanted)).toList();
    assertThat(targets).isNotEmpty();
    for (Target target : targets) {
      RuleSearch search = new RuleSearch(model, target);
      long seed = 0;
      for (String name : search.rules.keySet()) {
        for (Rule source : search.sourcesOf(name)) {
          for (int round = 0; round < 2 * seeds; round++) {
            search.seek(name, List.of(source), round % 2 == 0, FEW, true, ++seed);
          }
        }
      }
      requireNoFaults(search);
      assertThat(search.fired.size()).isGreaterThan(search.rules.size() / 2);
    }
  }

  private static void seekBothWays(RuleSearch search, String name, int attempts, boolean rewrites) {
    List<Rule> sources = search.sourcesOf(name);
    for (boolean uniform : search.uniformities(name)) {
      search.seek(name, sources, uniform, attempts, rewrites, attempts);
    }
  }

  /** Each names on its first line the rules that it is there for. */
  private static void runWrittenShaders(RuleSearch search) throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("tests/rules"))) {
      for (Path file : files.sorted().toList()) {
        String text = Files.readString(file);
        assertWithMessage("%s", file).that(text).startsWith(FIRES);
        for (String name :
            text.lines().findFirst().orElseThrow().substring(FIRES.length()).split(" ", -1)) {
          search.tryOut(name, Probe.written(text), true, 0);
        }
      }
    }
  }

  private static void requireNoFaults(RuleSearch search) {
    assertWithMessage("the first of %s faults", search.faults.size())
        .that(search.faults.stream().limit(FAULTS_SHOWN).toList())
        .isEmpty();
  }
}
