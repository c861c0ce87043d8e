package dev.wavesmith.generator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.FlowBuilder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.dsl.DefinitionException;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.check.JavaNames;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.java.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the checker accepts becomes Java that compiles. */
final class AcceptedJavaTest {
  /** Words of Java and of the generated code. */
  private static final List<String> AWKWARD =
      List.of(
          "int",
          "new",
          "default",
          "null",
          "this",
          "yield",
          "var",
          "record",
          "nir",
          "result",
          "v",
          "v0",
          "e",
          "s",
          "w",
          "p",
          "t0",
          "lane0",
          "n_0",
          "key",
          "dev",
          "java",
          "_x",
          "x__y",
          "match_iadd",
          "notify",
          "rewrite_",
          "names",
          "shapes",
          "Ops",
          "OPS",
          "Nir",
          "List",
          "String",
          "Long",
          "Isa",
          "Roles",
          "Target",
          "Operand",
          "Mode",
          "Override",
          "NAMES",
          "TABLE",
          "Functions",
          "Integer");

  /** Names in the reference's examples, of every kind. */
  private static final List<String> RENAMED =
      List.of(
          "x",
          "n",
          "count",
          "index",
          "Half",
          "low_half",
          "doubled",
          "next_even",
          "byte",
          "put",
          "Op",
          "OpIAdd",
          "add_zero",
          "byte_bits_set",
          "slow",
          "v_test",
          "p_byte",
          "low_byte",
          "copy",
          "vgpr_count",
          "toy1",
          "MASK",
          "buffer",
          "stride",
          "late_result");

  @TempDir Path folder;

  private static String reference() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("wavesmith.root"), "docs/language.md"));
    return Pattern.compile("(?s)```isa\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  private Path compile(String definitions) throws IOException {
    Model model = Definitions.check(Map.of("example.isa", definitions));
    Path root = Files.createTempDirectory(folder, "run");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", root.toString()));
    for (Output output : List.of(Generate.compiler(model), Generate.tools(model))) {
      Path part = Files.createTempDirectory(root, "sources");
      output.writeTo(part);
      output.files().keySet().forEach(file -> arguments.add(part.resolve(file).toString()));
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertWithMessage(errors.toString(StandardCharsets.UTF_8)).that(status).isEqualTo(0);
    return root;
  }

  @Test
  void noDefinitionsAtAll() throws IOException {
    assertThat(Files.exists(compile("").resolve("dev/wavesmith/generated/nir/NirBuilder.class")))
        .isTrue();
  }

  /** Each round keeps every renaming that the checker lets pass. */
  @Test
  void awkwardNames() throws IOException {
    for (int seed = 0; seed < 4 * Integer.getInteger("mutations", 1); seed++) {
      Random random = new Random(seed * 0x9e3779b97f4a7c15L);
      String text = reference();
      int accepted = 0;
      for (String name : RENAMED) {
        String renamed =
            text.replaceAll("\\b" + name + "\\b", AWKWARD.get(random.nextInt(AWKWARD.size())));
        try {
          Definitions.check(Map.of("example.isa", renamed));
          text = renamed;
          accepted++;
        } catch (DefinitionException refused) {
          assertThat(refused.diagnostics()).isNotEmpty();
        }
      }
      assertThat(accepted).isGreaterThan(RENAMED.size() / 3);
      compile(text);
    }
  }

  @Test
  void localsAliasesAndRepeatedNamesMeanWhatTheySay() throws Exception {
    Path classes =
        compile(
            """
        intrinsic input() -> i32 [reads]
        op first(a: i32, b: i32, c: i32) -> i32 = a
        op mask(a: i32) -> i32 = a & 0xff
        fact mask_bound: at_most(mask(_)) => 0xff
        /// Ends a comment: */ \\u000a $L
        function bound(x_0: i32, k: const i32) -> i32 {
          let x = mask(x_0)
          let alias = x
          let shared = at_most(alias) + k
          if k == 1 { return shared * shared }
          return shared + shared
        }
        rewrite later_constant: first(n, n: const, x) => bound(x, n)
        """);
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass("dev.wavesmith.generated.nir.NirBuilder");
      Builder builder = (Builder) type.getConstructor().newInstance();
      Nir nir = builder.nir();
      builder.start(nir, Builder.Mode.OPTIMIZE);
      Object input = type.getMethod("input").invoke(builder);
      Method first = type.getMethod("first", int.class, int.class, int.class);
      assertThat(nir.bits((int) first.invoke(builder, builder.int32(1), builder.int32(1), input)))
          .isEqualTo(256 * 256);
      assertThat(nir.bits((int) first.invoke(builder, builder.int32(45), builder.int32(45), input)))
          .isEqualTo(600);
    }
  }

  @Test
  void theCheckerKnowsEveryMethodOfTheBuilder() {
    List<String> methods =
        Stream.of(Builder.class, FlowBuilder.class)
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(method -> (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
            .map(Method::getName)
            .distinct()
            .toList();
    assertWithMessage("JavaNames.BUILDER_METHODS")
        .that(JavaNames.BUILDER_METHODS)
        .containsAtLeastElementsIn(methods);
  }
}
