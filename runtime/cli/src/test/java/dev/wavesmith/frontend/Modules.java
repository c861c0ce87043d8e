package dev.wavesmith.frontend;

import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Modules for the tests. */
public final class Modules {
  private static final Pattern SHADER =
      Pattern.compile("(?ms)^SHADER compute \\w+ (GLSL|SPIRV-ASM)[^\\n]*\\n(.*?)^END");

  private Modules() {}

  /** Assembly with some common types and constants, more declarations, and the code of main. */
  static byte[] module(String declarations, String body, String functions) {
    return Reading.assemble(
        """
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %BoolPtr = OpTypePointer Private %bool
        %flag = OpVariable %BoolPtr Private
        %one = OpConstant %uint 1
        %half = OpConstant %float 0.5
        """
            + declarations
            + "\n%main = OpFunction %void None %fn %entry = OpLabel %c = OpLoad %bool %flag\n"
            + body
            + "\nOpReturn OpFunctionEnd\n"
            + functions);
  }

  /** The shaders of the reader's AmberScript cases; the GLSL ones also optimised. */
  static List<byte[]> cases() throws IOException {
    return ofScripts(Environment.files(Environment.root().resolve("tests/cases/spirv"), ".amber"));
  }

  /** The same for any scripts that include no files. The optimiser refuses some with samplers. */
  public static List<byte[]> ofScripts(List<Path> scripts) throws IOException {
    List<byte[]> modules = new ArrayList<>();
    for (Path script : scripts) {
      Matcher shader = SHADER.matcher(Files.readString(script));
      while (shader.find()) {
        if (shader.group(1).equals("GLSL")) {
          modules.add(Reading.translate(Language.GLSL, shader.group(2), false));
          if (!shader.group(2).contains("sampler")) {
            modules.add(Reading.translate(Language.GLSL, shader.group(2), true));
          }
        } else {
          modules.add(Reading.assemble(shader.group(2)));
        }
      }
    }
    return modules;
  }
}
