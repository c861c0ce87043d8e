package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.Backend;
import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the LLVM back end does with no LLVM installed. */
class LlvmTextTest {
  private static final Path EXAMPLE = Environment.root().resolve("examples/saxpy.comp");

  @TempDir Path folder;

  private static String text(String declarations, String body) {
    return Compiled.COMPILER.llvm(Compiled.of(64, declarations, body).spirv());
  }

  private Invocation compile(String emit) {
    return Invocation.of(
        "compile",
        EXAMPLE,
        "--target",
        "gfx1030",
        "--backend",
        "llvm",
        "--llvm-dir",
        folder,
        "--emit",
        emit,
        "-o",
        folder.resolve("output"));
  }

  @Test
  void theTextNeedsNoTools() throws IOException {
    compile("llvm").succeeded();

    assertThat(Files.readString(folder.resolve("output"))).contains("amdgpu_kernel void @\"main\"");
  }

  @Test
  void aMissingToolIsNamed() {
    assertThat(compile("object").failed(1)).contains("needs 'opt' of LLVM 22, which is not in");
    assertThat(Files.exists(folder.resolve("output"))).isFalse();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFailingToolIsQuoted() throws IOException {
    for (String tool : List.of("opt", "llc", "ld.lld")) {
      String script = tool.equals("llc") ? "echo 'no such target' >&2; exit 7" : "exit 0";
      Path file = Files.writeString(folder.resolve(tool), "#!/bin/sh\n" + script + "\n");
      assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    assertThat(compile("object").failed(1)).containsMatch("llc.* status 7: no such target");
  }

  @Test
  void onlyNativeCodeIsExplained() {
    ShaderCompiler llvm = Compiled.COMPILER.withBackend(Backend.LLVM);
    byte[] spirv = Compiled.of("data[id] = n;").spirv();

    assertThrows(CompileException.class, () -> llvm.explain(spirv));
  }

  @Test
  void llvmDoesItsOwnArithmetic() {
    String text = text("", "data[id] = uint(wide / data[0]) + uint(uintBitsToFloat(n));");

    assertThat(text).contains("udiv i64");
    assertThat(text).contains("fptoui float");
  }

  @Test
  void productsAreContractedOnlyWhereTheShaderAllowsIt() {
    String body =
        "float x = uintBitsToFloat(n); %s float y = x * x + x; data[id] = floatBitsToUint(y);";

    assertThat(text("", body.formatted(""))).contains("fmul contract");
    assertThat(text("", body.formatted("precise"))).doesNotContain("contract");
  }

  @Test
  void onlyUniformReadsOfReadOnlyDataAreScalar() {
    String table = "layout(binding = 1) readonly buffer Table { uint table[]; };";

    assertThat(text(table, "data[id] = table[n];")).contains("amdgcn.s.buffer.load");
    assertThat(text(table, "data[id] = table[id] + data[n];")).doesNotContain("s.buffer.load");
  }

  @Test
  void aKernelsNameStaysText() {
    String nir = Compiled.of("data[id] = n;").nir().replaceFirst("\"?main\"?", "\"a(b) ; é\"");

    assertThat(Compiled.COMPILER.llvm(nir)).contains("@\"a(b) ; \\c3\\a9\"(");
  }
}
