package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.wavesmith.conformance.Environment;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.wavesmith.generator.Generate",
        "dev.wavesmith.dsl.Definitions",
        "org.antlr.v4.runtime.Parser",
        "com.palantir.javapoet.JavaFile"
      })
  void buildTimeCodeIsNotOnTheClassPath(String name) {
    assertThrows(ClassNotFoundException.class, () -> Class.forName(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"generated/compiler", "generated/tools"})
  void generatedModulesHaveNoHandWrittenCode(String module) {
    assertThat(Files.exists(Environment.root().resolve(module).resolve("src"))).isFalse();
  }
}
