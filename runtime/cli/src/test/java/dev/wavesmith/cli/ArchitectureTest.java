package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.wavesmith.conformance.Environment;
import java.io.File;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** Dependencies run one way, and the library brings no tools with it. */
class ArchitectureTest {
  /** A module may use those before it. */
  private static final List<String> MODULES =
      List.of(
          "runtime/core",
          "generated/compiler",
          "runtime/compiler",
          "generated/tools",
          "runtime/emulator",
          "runtime/cli");

  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.wavesmith");

  private static DescribedPredicate<JavaClass> inModules(List<String> modules) {
    List<String> folders = modules.stream().map(module -> "/" + module + "/target/").toList();
    return DescribedPredicate.describe(
        "in " + modules,
        type ->
            type.getBaseComponentType()
                .getSource()
                .map(source -> folders.stream().anyMatch(source.getUri().toString()::contains))
                .orElse(false));
  }

  @ParameterizedTest
  @CsvSource({
    "runtime/core, java..", "generated/compiler, java..", "runtime/compiler, org.msgpack..",
    "generated/tools, java..", "runtime/emulator, org.msgpack.. javax.imageio..",
        "runtime/cli, org.apache.commons.cli.. com.google.gson.. org.lwjgl.system.. org.lwjgl.util.shaderc.."
  })
  void usesOnlyEarlierModulesAndItsOwnLibraries(String module, String libraries) {
    DescribedPredicate<JavaClass> allowed =
        inModules(MODULES.subList(0, MODULES.indexOf(module) + 1))
            .or(resideInAnyPackage(("java.. org.jspecify.. " + libraries).split(" ", -1)));

    classes()
        .that(inModules(List.of(module)))
        .should()
        .onlyDependOnClassesThat(allowed)
        .check(MAIN);
  }

  @Test
  void theAmberRunnerKnowsNoDevice() {
    classes()
        .that()
        .resideInAnyPackage("..emulator.amber", "..emulator.job")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "javax.imageio..",
            "org.jspecify..",
            "dev.wavesmith",
            "..emulator.amber",
            "..emulator.job")
        .check(MAIN);
  }

  @Test
  void theCommandLineNeverInterprets() {
    noClasses()
        .that()
        .resideInAPackage("dev.wavesmith.cli")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*[Ii]nterpret.*")
        .check(MAIN);
  }

  @Test
  void buildTimeCodeReachesNoUser() throws Exception {
    Set<String> shipped = new HashSet<>();
    for (String module : MODULES) {
      File pom = Environment.root().resolve(module).resolve("pom.xml").toFile();
      Document model = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom);
      String query =
          "/project/dependencies/*[not(scope = 'test' or scope = 'provided')]/artifactId";
      XPathFactory.newInstance()
          .newXPath()
          .evaluateExpression(query, model, XPathNodes.class)
          .forEach(artifact -> shipped.add(artifact.getTextContent()));
    }
    assertThat(shipped).contains("msgpack-core");
    assertThat(shipped)
        .containsNoneOf(
            "wavesmith-generator", "wavesmith-dsl", "antlr4-runtime", "javapoet", "z3-turnkey");
  }

  @ParameterizedTest
  @ValueSource(strings = {"generated/compiler", "generated/tools"})
  void generatedModulesHaveNoHandWrittenCode(String module) {
    assertThat(Files.exists(Environment.root().resolve(module).resolve("src"))).isFalse();
  }
}
